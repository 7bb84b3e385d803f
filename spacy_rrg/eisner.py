"""The best dependency tree without crossing arcs (Eisner 1996)."""

import numpy as np

from spacy_rrg.compiled import compiled, internal

_OPEN_LEFT, _OPEN_RIGHT, _WHOLE_LEFT, _WHOLE_RIGHT = range(4)


@internal(nogil=True)
def _best_split(left: np.ndarray, right: np.ndarray, first: int, last: int) -> tuple[float, int]:
    best, where = np.inf, first
    for split in range(first, last):
        if left[split] + right[split] < best:
            best, where = left[split] + right[split], split
    return best, where


@internal(nogil=True)
def _fill(costs: np.ndarray, best: np.ndarray, splits: np.ndarray) -> None:
    """A span i..j is kept at [i, j] and at [j, i], so that both ends are read along a row."""
    size = len(costs)
    for width in range(1, size):
        for i in range(size - width):
            j = i + width
            cost, split = _best_split(best[_WHOLE_RIGHT, i], best[_WHOLE_LEFT, j, 1:], i, j)
            best[_OPEN_LEFT, j, i] = cost + (costs[i, j] if i else np.inf)
            best[_OPEN_RIGHT, i, j] = cost + costs[j, i]
            splits[_OPEN_LEFT, i, j] = splits[_OPEN_RIGHT, i, j] = split
            cost, split = _best_split(best[_WHOLE_LEFT, i], best[_OPEN_LEFT, j], i, j)
            best[_WHOLE_LEFT, i, j] = best[_WHOLE_LEFT, j, i] = cost
            splits[_WHOLE_LEFT, i, j] = split
            cost, split = _best_split(best[_OPEN_RIGHT, i], best[_WHOLE_RIGHT, j], i + 1, j + 1)
            best[_WHOLE_RIGHT, i, j] = best[_WHOLE_RIGHT, j, i] = cost
            splits[_WHOLE_RIGHT, i, j] = split


@internal(inline="always")
def _push(stack: np.ndarray, size: int, kind: int, i: int, j: int) -> int:
    """Add a span of more than one word, and return the stack's new size."""
    stack[size, 0], stack[size, 1], stack[size, 2] = kind, i, j
    return size + (i < j)


@compiled(nogil=True)
def best_heads(costs: np.ndarray) -> np.ndarray:
    """From costs [sentence, dependent, head], the head of each word. Word 0 is the root."""
    sentences, size = costs.shape[:2]
    heads = np.zeros((sentences, size), np.int64)
    best = np.zeros((4, size, size), costs.dtype)
    splits = np.zeros((4, size, size), np.int64)
    stack = np.zeros((size + 1, 3), np.int64)  # a list would take far longer to compile
    for sentence in range(sentences):
        _fill(costs[sentence], best, splits)
        waiting = _push(stack, 0, _WHOLE_RIGHT, 0, size - 1)
        while waiting:
            waiting -= 1
            kind, i, j = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2]
            split = splits[kind, i, j]
            if kind == _WHOLE_LEFT:
                left, right, second = _WHOLE_LEFT, _OPEN_LEFT, split
            elif kind == _WHOLE_RIGHT:
                left, right, second = _OPEN_RIGHT, _WHOLE_RIGHT, split
            else:
                heads[sentence, i if kind == _OPEN_LEFT else j] = j if kind == _OPEN_LEFT else i
                left, right, second = _WHOLE_RIGHT, _WHOLE_LEFT, split + 1
            waiting = _push(stack, _push(stack, waiting, left, i, split), right, second, j)
    return heads


def best_tree(scores: np.ndarray) -> list[int]:
    """Each word's head in the best tree with one root, given `scores[word, head]`.

    Head 0 is the root, and 1 the first word.
    """
    costs = np.pad(-scores.astype(np.float64), ((1, 0), (0, 0)))
    # A second arc from the root costs more than any choice of arcs can gain.
    costs[:, 0] += 1 + len(costs) * np.ptp(costs[np.isfinite(costs)])
    return best_heads(costs[None])[0, 1:].tolist()
