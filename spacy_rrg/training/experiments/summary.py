"""The table and the plots of a grid."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean

lazy from matplotlib.figure import Figure

from spacy_rrg.evaluation import Counts, permutation_test
from spacy_rrg.files import atomic_path, atomic_text
from spacy_rrg.training.experiments.grid import Cell
from spacy_rrg.training.experiments.jobs import Result, counts

Results = dict[Cell, list[Result]]  # a result for each seed
_LEGEND = (
    "Dev F1 after each round, as the mean over the seeds. Marks say that a score is better "
    "(p ≤ 0.05, paired permutation test) than that of: * the round before, † the monolingual "
    "model, ‡ the model with character glosses. The last column gives the last round's scores to "
    "a decoder that never fails."
)


def _rounds(runs: list[Result]) -> list[list[list[Counts]]]:
    """[round][seed][sentence]"""
    stages = [
        [counts(rows) for name, rows in run["stages"].items() if name != "drafts"] for run in runs
    ]
    return [list(seeds) for seeds in zip(*stages, strict=False)]


def _f1(seeds: list[list[Counts]]) -> float:
    return mean(sum(sentences, Counts()).f1 for sentences in seeds)


def _is_better(seeds: list[list[Counts]], others: list[list[Counts]]) -> bool:
    """Seeds share their sentences, so each sentence counts once, with its sum over the seeds."""
    a, b = ([sum(x, Counts()) for x in zip(*runs, strict=True)] for runs in (seeds, others))
    return _f1(seeds) > _f1(others) and permutation_test(a, b) <= 0.05


def _scores(cell: Cell, results: Results) -> Iterator[str]:
    kind, _, embedding = cell.system.partition("-")
    rounds = _rounds(results[cell])
    rivals = {
        "*": [rounds[0], *rounds],
        "†": _rounds(results.get(cell._replace(system=f"mono-{embedding}"), [])),
        "‡": _rounds(results.get(cell._replace(system=f"{kind}-chars"), [])),
    }
    for number, seeds in enumerate(rounds):
        marks = [m for m, x in rivals.items() if number < len(x) and _is_better(seeds, x[number])]
        yield f"{_f1(seeds):.1f}{''.join(marks)}"


def table(results: Results) -> str:
    rows = {cell: list(_scores(cell, results)) for cell in results}
    width = max(map(len, rows.values()))
    lines = [["Language", "Trees", "System", "Seeds", *map(str, range(width)), "Never failing"]]
    lines.append(["---"] * len(lines[0]))
    for cell, scores in rows.items():
        rescued = _f1([counts(run["rescued"]) for run in results[cell]])
        blanks = [""] * (width - len(scores))
        lines.append([*map(str, [*cell, len(results[cell])]), *scores, *blanks, f"{rescued:.1f}"])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\n{_LEGEND}\n"


def plot(results: Results, path: Path) -> None:
    """For each language: F1 by the number of trees, and by the round for each number."""
    languages, sizes, systems = (
        list(dict.fromkeys(column)) for column in zip(*results, strict=True)
    )
    figure = Figure((3.2 * len(sizes) + 5, 3 * len(languages)), layout="constrained")
    rows = figure.subplots(len(languages), len(sizes) + 1, sharey="row", squeeze=False)
    handles = {}
    for language, (by_size, *by_round) in zip(languages, rows, strict=True):
        by_size.set(
            title=f"{language}, no self-training", xlabel="trees", ylabel="F1", xticks=sizes
        )
        for number, system in enumerate(systems):
            style = {"color": f"C{number}", "marker": "o", "ls": "--" if "cross" in system else "-"}
            starts = {}
            for size, axes in zip(sizes, by_round, strict=True):
                scores = list(map(_f1, _rounds(results.get(Cell(language, size, system), []))))
                axes.set(title=f"{language}, {size} trees", xlabel="round")
                axes.locator_params(axis="x", integer=True)
                (handles[system],) = axes.plot(scores, **style)
                starts.update({size: scores[0]} if scores else {})
            by_size.plot(list(starts), list(starts.values()), **style)
    figure.legend(handles.values(), handles.keys(), loc="outside right upper")
    with atomic_path(path) as draft:
        figure.savefig(draft, format=path.suffix[1:])


def write_summary(results: Results, folder: Path) -> str:
    """Write `table.md` and `plots.svg`, and return the table."""
    text = table(results)
    with atomic_text(folder / "table.md") as file:
        file.write(text)
    plot(results, folder / "plots.svg")
    return text
