"""`spacy-rrg demo`."""

import argparse
import tempfile
from pathlib import Path

from spacy_rrg.evaluation import Counts
from spacy_rrg.formats import read_corpus
from spacy_rrg.progress import Progress
from spacy_rrg.resources import SAMPLES
from spacy_rrg.training.data import divide
from spacy_rrg.training.output import claimed_output
lazy from spacy_rrg.parsing import parse_records
lazy from spacy_rrg.render.text import tree_text
lazy from spacy_rrg.training.run import train
lazy from spacy_rrg.training.setup import Options, step_limit

_EVERY = 8  # every eighth sentence is kept from training, and parsed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="keep the model here")


def run(args: argparse.Namespace) -> None:
    records = list(read_corpus(SAMPLES / "german.jsonl"))
    gold = records[::_EVERY]
    print(
        f"Training on a sample of glossed German with model-labelled trees. {len(gold)} of its "
        f"{len(records)} sentences are kept back.\nThe first run also compiles the decoder.\n"
    )
    options = Options("fast", overrides=step_limit(400))
    with tempfile.TemporaryDirectory() as folder:
        output = args.output or Path(folder, "model")
        with claimed_output(output):
            data = divide([record for record in records if record not in gold], [], gold)
            nlp, stages = train(data, output, options, Progress("bar"))
    for record in parse_records(nlp, (record.without_analysis() for record in gold[::7])):
        print(f"\n{' '.join(record['words'])}\n‘{record['translation']}’\n")
        print(tree_text(record.tree(), record))
    f1 = sum(stages["trees"], Counts()).f1
    print(
        f"\nF1 on the {len(gold)} new sentences: {f1:.1f}\n\nNow try your own corpus, in "
        "the browser with `spacy-rrg annotate`, or with:\n"
        "  spacy-rrg train --raw CORPUS --output model\n"
        "  spacy-rrg parse model CORPUS --output parsed.jsonl"
    )
