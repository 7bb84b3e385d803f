"""`spacy-rrg annotate`"""

import argparse
import sys
from contextlib import closing, suppress
from pathlib import Path
lazy import threading
lazy import webbrowser

from spacy_rrg.cli.corpus_options import add_corpus_options, read_options
from spacy_rrg.cli.draft_options import add_profile_option
from spacy_rrg.cli.view_options import add_scheme_option
from spacy_rrg.errors import RRGError
lazy from spacy_rrg.editor.logic.importing import editable_copy
lazy from spacy_rrg.editor.web.server import HOST, listen, serve
lazy from spacy_rrg.editor.web.session import Session
lazy from spacy_rrg.model_files import package_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus", type=Path, nargs="?", help="with none, a start page lets you import or open one"
    )
    parser.add_argument(
        "--model", metavar="DIR", help="the parser, which Retrain replaces (default: CORPUS.model)"
    )
    parser.add_argument("--glosses", type=Path, metavar="TABLE", help="your own gloss table")
    add_profile_option(parser)
    add_scheme_option(parser)
    parser.add_argument("--port", type=int, metavar="N", help="default: 8765, or a free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_corpus_options(parser)


def run(args: argparse.Namespace) -> None:
    if args.model and not (Path(args.model, "meta.json").exists() or package_folder(args.model)):
        raise RRGError(f"{args.model}: this is not a model; name a folder that `train` wrote")
    with listen(args.port) as listener:
        path = args.corpus and editable_copy(args.corpus, read_options(args))
        options = {name: getattr(args, name) for name in ("model", "scheme", "glosses", "profile")}
        with closing(Session(path.parent if path else Path(), **options)) as session:
            if path:
                session.open(path)
            address = f"http://{HOST}:{listener.getsockname()[1]}/"
            print(f"The editor is at {address}", flush=True)
            print("Each edit is saved at once. Press Ctrl+C here to stop.", file=sys.stderr)
            if not args.no_browser:
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            with suppress(KeyboardInterrupt):
                serve(session, listener)
