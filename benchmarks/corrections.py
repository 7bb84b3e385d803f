"""What the parser's offers save: python -m benchmarks.corrections --data DATA.

A model learns 500 trees, and `benchmarks.annotator` corrects its parses of the dev sentences. With
offers, the same person makes the same first edit, is shown the best tree that agrees with their
edits so far, and goes on from there if that leaves them less to do.
"""

import statistics
import time
from collections import Counter
from collections.abc import Callable
from unittest import mock

from benchmarks.annotator import edits_to_gold, plain
from benchmarks.small_models import simulation_arguments, small_model, treebank
from spacy_rrg.advice.assistant import Assistant
from spacy_rrg.advice.corrections import Edit
from spacy_rrg.record import Record
from spacy_rrg.tree import Tree

TREES = 500


def correct(parse: Tree, gold: Tree, offer: Callable[[list[Edit]], Tree] | None) -> Counter[str]:
    """Count the edits. With offers or without, the person thinks afresh after each."""
    plan, done, counts = edits_to_gold(parse, gold), [], Counter[str]()
    while plan:
        done.append(plan.pop(0))
        plan = min(plan, edits_to_gold(done[-1].after, gold), key=len)
        if offer and str(tree := plain(offer(done), gold)) != str(done[-1].after):
            counts["offered"] += 1
            if len(rest := edits_to_gold(tree, gold)) < len(plan):
                plan = rest
                counts["taken"] += 1
    return counts + Counter(edits=len(done))


def compare(assistant: Assistant, record: Record, waits: list[float]) -> Counter[str]:
    gold, bare = plain(record.tree(), record.tree()), record.without_analysis()
    parse = plain(assistant.alternatives(bare, 1)[0], gold)

    def offer(edits: list[Edit]) -> Tree:
        start = time.process_time()
        tree = assistant.agree(bare, edits)
        waits.append(1000 * (time.process_time() - start))
        return tree

    alone = correct(parse, gold, None)["edits"]
    return correct(parse, gold, offer) + Counter(alone=alone, wrong=bool(alone))


def main() -> None:
    parser = simulation_arguments(__doc__)
    parser.add_argument("--no-nudging", action="store_true", help="only rule choices out")
    args = parser.parse_args()
    if args.no_nudging:
        mock.patch("spacy_rrg.advice.nudging._STEPS", 0).start()
    print(
        "| Treebank | Wrong parses | Edits alone | With offers | Saved | Offers taken "
        "| Saved, if taking one is an edit | CPU ms an offer: median, worst |"
    )
    for name in args.treebanks:
        with small_model(args, treebank(args, name, "train")[:TREES]) as model:
            assistant = Assistant(model)
        dev, waits = treebank(args, name, "dev"), []
        n = sum((compare(assistant, record, waits) for record in dev), Counter())
        print(
            f"| {name} | {n['wrong']} of {len(dev)} | {n['alone']} | {n['edits']} "
            f"| {1 - n['edits'] / n['alone']:.1%} | {n['taken']} of {n['offered']} "
            f"| {1 - (n['edits'] + n['taken']) / n['alone']:.1%} "
            f"| {statistics.median(waits):.0f}, {max(waits):.0f} |"
        )


if __name__ == "__main__":
    main()
