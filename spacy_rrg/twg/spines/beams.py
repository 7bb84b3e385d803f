"""The kernels on either side of the search: from dense costs to candidates, and back to labels."""

from typing import NamedTuple

import numpy as np

from spacy_rrg.compiled import compiled, internal

NEVER = 1e4  # a cost that is finite, so that a parse exists, and that any other choice beats
_NOT_A_MARK = 50.0  # what it costs a word of letters or digits to be taken for punctuation
_NO_HOST = 0.005  # so sure must the scores be that no word projects a phrase, as in "Oh!"
_NEGLIGIBLE = 9.0  # the probability at such a cost is left out of sums


class SpineTables(NamedTuple):
    skeleton_of: np.ndarray  # [spine]
    is_punctuation: np.ndarray  # [spine]
    fit: np.ndarray  # [site, spine]: the cost of the spine's top label at that site
    is_root: np.ndarray  # [skeleton]: whether it is the root word's
    can_host: np.ndarray  # [skeleton]: whether it has a node for dependents
    site_levels: np.ndarray  # [skeleton, site]: the level of that site, or 0


class Candidates(NamedTuple):
    """Those of all words, end to end."""

    starts: np.ndarray
    rows: np.ndarray
    words: np.ndarray
    choices: np.ndarray
    costs: np.ndarray


@internal(nogil=True)
def _pool(costs: np.ndarray, is_word: bool, tables: SpineTables, pooled: np.ndarray) -> None:
    for spine in range(len(costs)):
        cost = costs[spine] + _NOT_A_MARK * (is_word and tables.is_punctuation[spine])
        skeleton = tables.skeleton_of[spine]
        less, more = min(cost, pooled[skeleton]), max(cost, pooled[skeleton])
        pooled[skeleton] = less - np.log1p(np.exp(less - more)) if more < _NEGLIGIBLE else less


@compiled(nogil=True)
def skeleton_costs(tags: np.ndarray, is_word: np.ndarray, tables: SpineTables) -> np.ndarray:
    """[sentence, word, skeleton], from the costs of spines.

    The word that is likeliest to project a phrase must do so, and then no tree is flat.
    """
    count, size = is_word.shape
    costs = np.full((count, size, len(tables.is_root)), np.inf, np.float32)
    for row in range(count):
        host, best = 0, _NO_HOST
        for word in range(size):
            own, hosting = costs[row, word], 1.0
            _pool(tags[row, word], is_word[row, word], tables, own)
            for skeleton in range(len(own)):
                if tables.is_root[skeleton] != (word == 0):
                    own[skeleton] = np.inf
                elif own[skeleton] < _NEGLIGIBLE and not tables.can_host[skeleton]:
                    hosting -= np.exp(-own[skeleton])
            if is_word[row, word] and hosting > best:
                host, best = word, hosting
        for skeleton in range(len(tables.is_root)):
            costs[row, host, skeleton] += NEVER * (not tables.can_host[skeleton])
    return costs


@compiled(nogil=True)
def within_beam(costs: np.ndarray, beta: float, most: int, required: np.ndarray) -> Candidates:
    """By [sentence, word]: the best few within `beta` of the best, and the `required` one."""
    count, size, width = costs.shape
    found = np.empty((3, count * size * (min(most, width) + 1)), np.int32)
    found_costs, starts = np.empty(found.shape[1]), np.zeros(count * size + 1, np.int32)
    end, margin = 0, -np.log(beta)
    for place in range(count * size):
        row, word = divmod(place, size)
        own, limit, wanted = costs[row, word], np.inf, required[row, word]
        last_cost, last = -np.inf, -1
        for rank in range(most + 1):
            cost, choice = np.inf, -1  # the next in the order of cost, and then of number
            for other in range(width if rank < most else 0):
                is_later = own[other] > last_cost or (own[other] == last_cost and other > last)
                if is_later and own[other] < cost:
                    cost, choice = own[other], other
            limit = min(limit, cost + margin)
            is_done = choice < 0 or cost > limit
            choice = wanted if is_done else choice
            if choice >= 0:
                found[0, end], found[1, end], found[2, end] = row, word, choice
                found_costs[end] = own[choice]
                end += 1
            if is_done:
                break
            last_cost, last, wanted = cost, choice, -1 if choice == wanted else wanted
        starts[place + 1] = end
    return Candidates(starts, found[0, :end], found[1, :end], found[2, :end], found_costs[:end])


@compiled(nogil=True)
def read_off(
    words: np.ndarray,
    arcs: Candidates,
    attachments: np.ndarray,
    tags: np.ndarray,
    skeletons: np.ndarray,
    is_word: np.ndarray,
    tables: SpineTables,
) -> tuple[np.ndarray, np.ndarray]:
    """From the decoder's `words`: each one's likeliest spine, its head and level; and its cost."""
    count, size = is_word.shape
    result, costs = np.zeros((count, 3, size), np.int64), np.zeros((count, size))
    for arc in range(len(arcs.rows)):
        row, word = arcs.rows[arc], arcs.words[arc]
        chosen = words[row * size + word]
        if chosen.head != arcs.choices[arc]:
            continue
        site, head, best = chosen.site % len(tables.fit), chosen.head - 1, np.inf
        for spine in range(tags.shape[2]):
            if tables.skeleton_of[spine] == chosen.tag:
                cost = tags[row, word, spine] + tables.fit[site, spine]
                cost += _NOT_A_MARK * (is_word[row, word] and tables.is_punctuation[spine])
                if cost < best:
                    best, result[row, 0, word] = cost, spine
        result[row, 1, word], costs[row, word] = head, skeletons[row, word, chosen.tag]
        if word:
            result[row, 2, word] = tables.site_levels[words[row * size + head].tag, site]
            costs[row, word] += arcs.costs[arc] + attachments[arc, site]
    return result, costs
