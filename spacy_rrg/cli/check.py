"""`spacy-rrg check`."""

import argparse
import json
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy_rrg.cli.corpus_options import add_corpus_options, read_options
from spacy_rrg.cli.view_options import add_view_options, view_settings
from spacy_rrg.corpus.checking import Finding, Findings, check_file
from spacy_rrg.corpus.guard import refuse_worked_on
from spacy_rrg.gloss.readings import (
    CHOSEN,
    OWN,
    STANDARD,
    UNKNOWN,
    USUAL,
    Reading,
    summary,
    write_readings,
)
lazy from spacy_rrg.render.text import interlinear
lazy from spacy_rrg.render.tiers import printable

_FINDINGS_SHOWN = 5
_GLOSSES_SHOWN = 20
_FREQUENT = 0.002  # the share of all abbreviations from which a reading is listed
_SOURCES = {
    USUAL: "In the usual one of several meanings",
    OWN: "By your table",
    STANDARD: "In the standard meaning",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="a file or a folder")
    parser.add_argument("--all", action="store_true", help="list every finding")
    parser.add_argument("--json", action="store_true", help="print every finding as JSON")
    parser.add_argument(
        "--unknown",
        type=Path,
        metavar="FILE",
        help="write the abbreviations, unknown ones first, as a table to fill in or correct "
        "(.tsv, .csv or .xlsx)",
    )
    add_view_options(parser)
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.unknown:
        refuse_worked_on(args.unknown, "filled in")
    table, scheme = view_settings(args)
    found = check_file(args.corpus, read_options(args), table, scheme)
    if args.unknown:
        write_readings(found.readings, table.overrides, args.unknown)
    if args.json:
        print(json.dumps(found.to_json(), ensure_ascii=False))
        return
    for line in _lines(found, args):
        print(printable(line))


def _lines(found: Findings, args: argparse.Namespace) -> Iterator[str]:
    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    if found.reading_problems:  # these come first, so that the summary ends on the screen
        yield from (*found.reading_problems, "")
    standings = ", ".join(f"{count:,} {name}" for name, count in found.trees.most_common())
    guessed = f", {found.guessed_words:,} of them guessed by FLEx" if found.guessed_words else ""
    yield f"{args.corpus}"
    for name, count, detail in (
        ("sentences", found.sentences, f"{found.words:,} words"),
        ("with glosses", found.with_glosses, f"{found.glossed_words:,} words{guessed}"),
        ("with translations", found.with_translations, ""),
        ("with trees", found.trees.total(), standings),
        *[("with dependencies", found.with_dependencies, "")] * bool(found.with_dependencies),
        ("problems in reading", len(found.reading_problems), "listed above"),
    ):
        yield f"{count:>9,} {name}" + (f" ({detail})" if count and detail else "")
    if found.with_glosses or found.with_translations:
        stated = ", ".join(found.languages) or "not stated; `--language` names it"
        yield f"The language of glosses and translations: {stated}"
    if found.sample:
        yield from ("", f"Sentence {found.sample['id']}, as it was read:")
        yield from (f"  {line}" for line in interlinear(found.sample, width - 2).split("\n"))
    yield from _readings(found.readings, args.all, width)
    if unknown := found.unknown_glosses.most_common():
        shown = unknown if args.all else unknown[:_GLOSSES_SHOWN]
        listed = ", ".join(f"{name}\xa0({count:,})" for name, count in shown)
        yield from ("", f"Unknown gloss abbreviations: {len(unknown):,}")
        for line in textwrap.wrap(listed + ", ..." * (shown != unknown), width - 2):
            yield "  " + line.replace("\xa0", " ")
    if found.readings and args.unknown:
        yield f"Fill in {args.unknown} to add or change readings, and name it with --glosses."
    elif found.readings:
        yield "--unknown FILE writes a table in which to add or change readings."
    yield from _listed("Flagged for a look", found.flagged, args.all)
    trees = len({finding.id for finding in found.violations})
    title = f"Faults of layering or labels in {trees:,} of the trees, by the scheme {found.scheme}"
    yield from _listed(title, found.violations, args.all)


def _readings(found: Sequence[Reading], in_full: bool, width: int) -> Iterator[str]:
    """The frequent abbreviations: guesses with their reasons, then the rest in running text."""
    if not found:
        return
    yield from ("", summary(found))
    known = [reading for reading in found if reading.source != UNKNOWN]
    fewest = 0 if in_full else sum(reading.count for reading in found) * _FREQUENT
    shown = [reading for reading in known if reading.count >= fewest or reading.source == CHOSEN]
    for reading in shown:
        if reading.source == CHOSEN:
            line = f"{reading.gloss} ({reading.count:,}): {reading.meaning}; {reading.why}"
            yield from textwrap.wrap(line, width, initial_indent="  ", subsequent_indent="      ")
    for source, title in _SOURCES.items():
        if group := [reading for reading in shown if reading.source == source]:
            items = (f"{one.gloss} {one.meaning}".replace(" ", "\xa0") for one in group)
            lines = textwrap.wrap(f"{title}: {', '.join(items)}", width - 6, break_on_hyphens=False)
            for index, line in enumerate(lines):
                yield ("      " if index else "  ") + line.replace("\xa0", " ")
    if len(shown) < len(known):
        yield f"  ... and {len(known) - len(shown):,} rarer ones, which --all lists."


def _listed(title: str, findings: Sequence[Finding], in_full: bool) -> Iterator[str]:
    if findings:
        shown = findings if in_full else findings[:_FINDINGS_SHOWN]
        yield from ("", f"{title}: {len(findings):,}", *(f"  {finding}" for finding in shown))
        if len(shown) < len(findings):
            yield f"  ... and {len(findings) - len(shown):,} more, which --all lists."
