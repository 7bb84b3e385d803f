"""What the search adds, with crossing nodes and long-distance dependencies counted apart.

python -m benchmarks.grammar --data DATA

The `default` models of `benchmarks.accuracy` parse the dev sentences. Counts are summed over seeds.
"""

from collections.abc import Sequence

from benchmarks.accuracy import TRANSLATED, Report, arguments
from spacy_rrg.evaluation import Counts, evaluate, is_punctuation_tag
from spacy_rrg.parsing import load_model, parse_records
from spacy_rrg.pipeline.decoder import Decoder
from spacy_rrg.training.experiments.treebanks import part
from spacy_rrg.training.setup import only
from spacy_rrg.tree import Tree
from spacy_rrg.twg.extraction.crossing import decross
from spacy_rrg.twg.extraction.heads import SpineAnalysis
from spacy_rrg.twg.spines.parsing import Beam

SIZES = {"english": 500, "daakaka": 500, "zaar": 500, "chintang": 500}
SIZES |= dict.fromkeys(TRANSLATED, 200)
# The best dependency tree is in every beam, so the narrowest leaves only the sites to choose.
SEARCHES = {"A*": None, "Best spines and Eisner": Beam(1.0, 1, 0)}


def long_distance(tree: Tree) -> set[tuple[int, int]]:
    """The words that stand outside their head's phrase, and so would wrap; with that head."""
    tree = tree.copy()
    for leaf, mother in tree.parents().items():  # punctuation must not make an arc cross
        if is_punctuation_tag(leaf.label) and len(mother.children) > 1:
            mother.children.remove(leaf)
    numbers = tree.indices()
    for number, leaf in enumerate(tree.preterminals()):
        leaf.index = number
    real = SpineAnalysis.of(tree)
    heads = enumerate(zip(real.heads, decross(real).heads, strict=True))
    return {(numbers[word], numbers[head]) for word, (head, lifted) in heads if head != lifted}


def cells(pairs: Sequence[tuple[Tree, Tree]], seeds: int) -> str:
    scores, far = evaluate(pairs), Counts()
    for wanted, found in (map(long_distance, pair) for pair in pairs):
        far += Counts(len(wanted & found), len(wanted), len(found))
    crossing = f"{scores['crossing_f1']:.0f} of {scores['crossing']['gold'] // seeds}"
    return f"{scores['f1']:.1f} | {crossing} | {far.f1:.0f} of {far.gold // seeds}"


def main() -> None:
    args = arguments(__doc__, list(SIZES)).parse_args()
    report = Report(args)
    print("| Language | Search | F1 | Crossing nodes | Long-distance dependencies |")
    for language in args.parts:
        gold = part(report.data / language, "dev")
        bare = [record.without_analysis() for record in gold]
        models = [load_model(run["model"]) for run in report.runs(language, SIZES[language])]
        for name, beam in SEARCHES.items():
            pairs = []
            for nlp in models:
                decoder = only(nlp, Decoder)
                decoder.beam = beam or decoder.beam
                parsed = zip(gold, parse_records(nlp, bare), strict=True)
                pairs += [(right.tree(), found.tree()) for right, found in parsed]
            print(f"| {language} | {name} | {cells(pairs, args.seeds)} |", flush=True)


if __name__ == "__main__":
    main()
