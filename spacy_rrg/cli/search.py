"""`spacy-rrg search`"""

import argparse
import io
import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from spacy_rrg.cli.corpus_options import add_corpus_options, add_force_option, read_options
from spacy_rrg.cli.view_options import add_view_options, guarded_view, view_settings, whole_number
from spacy_rrg.errors import RRGError
from spacy_rrg.files import atomic_text, is_stream
from spacy_rrg.record import CHECKED
from spacy_rrg.render.examples import PACKAGES
lazy from spacy_rrg.query import Hits, Index, group_output, output
lazy from spacy_rrg.query.counts import TOPICS
lazy from spacy_rrg.query.estimates import estimate
lazy from spacy_rrg.query.grouping import group_keys, grouped
lazy from spacy_rrg.query.loading import load_index
lazy from spacy_rrg.query.named import named_searches
lazy from spacy_rrg.query.plain import words_query
lazy from spacy_rrg.scheme import load_scheme

_ENDINGS = {".txt": "text", ".csv": "csv", ".html": "html", ".htm": "html", ".json": "json"}
_NO_MATCH = (
    "Nothing matches. Labels must be spelt as in your trees (CLAUSE, not clause), a gloss in a "
    "query is [gloss=want], and features have UD's values ([Tense=Fut])."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", type=Path)
    add(
        "query",
        nargs="?",
        help='words or glosses, "mwe vyan"; a name, "serial verbs"; or a query as in TGrep, '
        '"CORE < (NUC . NP)", or TIGERSearch. Without it, the names are listed',
    )
    add(
        "--output", "-o", type=Path, help="a .txt, .csv, .html, .json or .tex file; with --by, .svg"
    )
    add("--csv", action="store_true", help="write CSV, a row for each match or group")
    add("--json", action="store_true", help="write the counts as JSON")
    add("--count", action="store_true", help="print only the number of sentences")
    add("--estimate", action="store_true", help="count the matches, corrected for parser errors")
    add(
        "--by",
        nargs="+",
        action="extend",
        metavar="KEY",
        help="count in groups, by one or two keys such as speaker, title, role, head or Case",
    )
    add("--examples-as", choices=PACKAGES, help="the LaTeX package for examples (default: gb4e)")
    add("--plain", action="store_true", help="read the query as words or glosses in a row")
    add("--trees", action="store_true", help="draw the trees too")
    add("--limit", type=whole_number, metavar="N", help="show N sentences at most")
    add(
        "--status",
        choices=("checked", *CHECKED, "supplied", "automatic"),
        help="search these trees only; checked is corrected or approved",
    )
    add_view_options(parser)
    add_force_option(parser)
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.query is None:
        return _list_names()
    if args.count and not (args.by or args.estimate or args.json):
        args.output = None
    format = _format(args)
    if args.by:
        args.by = group_keys(args.by)
    with guarded_view(args):
        index = load_index(args.corpus, read_options(args), *view_settings(args))
        hits = index.search(words_query(args.query) if args.plain else args.query)
        if args.status:
            hits = index.search(hits.query.with_status(args.status))
        print(hits.meaning, *[_NO_MATCH] * (not hits), sep="\n", file=sys.stderr)
        with _opened(args.output, format) as file:
            if args.by:
                _write_groups(index, hits, args, format, file)
            elif args.estimate or format == "json":
                _write_counts(index, hits, args, format, file)
            elif args.count:
                print(len(hits), file=file)
                return None
            else:
                _write_hits(index, hits, args, format, file)
    summary = f"Matches: {hits.match_count:,}. Sentences: {len(hits):,} of {len(index):,}."
    if unparsed := sum(not record.get("tree") for record in index.records):
        summary += f" Without a tree, and searched by their words alone: {unparsed:,}."
    return print(summary, file=sys.stderr)


def _list_names() -> None:
    for search in named_searches(load_scheme()):
        print(f"{search.name:28}{search.meaning}")
    print('\nA row of the report is "TOPIC: ROW", as in "role-order: A P V". The topics:')
    for topic in TOPICS.values():
        print(f"{topic.key:28}{topic.title}")


def _format(args: argparse.Namespace) -> str:
    endings = _ENDINGS | ({".svg": "svg"} if args.by else {".tex": "tex"})
    if args.estimate and not args.by:
        endings = {ending: endings[ending] for ending in (".txt", ".json")}
    asked = [name for name in ("csv", "json") if getattr(args, name)] + ["tex"] * bool(
        args.examples_as
    )
    if len(asked) > 1:
        raise RRGError("choose one of --csv, --json and --examples-as")
    if asked == ["tex"] and (args.by or args.estimate):
        raise RRGError("counts have no examples; leave out --examples-as")
    if asked == ["csv"] and args.estimate and not args.by:
        raise RRGError("one estimate is no table; use --json, or count in groups with --by")
    if not args.output or is_stream(args.output):
        return next(iter(asked), "text")
    if args.output.suffix.lower() not in endings:
        *some, last = (ending for ending in endings if ending != ".htm")
        raise RRGError(f"{args.output}: end the name in {', '.join(some)} or {last}")
    return next(iter(asked), endings[args.output.suffix.lower()])


@contextmanager
def _opened(path: Path | None, format: str) -> Iterator[TextIO]:
    if not path:
        if format == "csv" and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(newline="")
        yield sys.stdout
        return
    with atomic_text(path) as file:
        file.write("\ufeff" * (format == "csv"))  # or Excel reads UTF-8 as a legacy encoding
        yield file


def _write_hits(
    index: Index, hits: Hits, args: argparse.Namespace, format: str, file: TextIO
) -> None:
    shown = hits.page(0, len(hits) if args.limit is None else args.limit)
    if format == "csv":
        output.write_csv(shown, file)
    elif format == "html":
        output.write_html(shown, file, args.query, index.reading.glosses)
    elif format == "tex":
        output.write_latex(shown, file, args.examples_as or PACKAGES[0], index.reading.glosses)
    else:
        width = 100 if args.output else shutil.get_terminal_size((100, 24)).columns
        output.write_text(shown, file, width, args.trees, index.glosses)


def _write_counts(
    index: Index, hits: Hits, args: argparse.Namespace, format: str, file: TextIO
) -> None:
    counts: dict[str, Any] = {"matches": hits.match_count, "sentences": len(hits)}
    if args.estimate:
        found = estimate(index, hits)
        print(found.describe(), file=sys.stderr if format == "json" else file)
        counts = {k: v for k, v in found._asdict().items() if v or k != "to_check"}
    if format == "json":
        print(json.dumps(counts), file=file)


def _write_groups(
    index: Index, hits: Hits, args: argparse.Namespace, format: str, file: TextIO
) -> None:
    groups = grouped(index, hits, args.by)
    group_output.write_groups(groups, file, format, args.query, hits.meaning)
    print(group_output.group_note(groups), file=sys.stderr)
