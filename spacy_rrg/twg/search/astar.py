"""The A* search: take the best item from the agenda, and try every rule on it."""

import numpy as np

from spacy_rrg.compiled import compiled
from spacy_rrg.twg.search.chart import (
    ADVANCED,
    ANCHORED,
    GAPPED,
    JOINED,
    NONE,
    SEEDED,
    WRAPPED,
    Chart,
    clear,
    inlined,
    kernel,
    merged,
    pop,
)
from spacy_rrg.twg.search.estimates import Scores, least, load_arcs, load_reach
from spacy_rrg.twg.search.grammar import ADJOIN, CLOSE, DONE, FILL, PART_DONE, SPLIT, Tables
from spacy_rrg.twg.search.rules import advance, anchor, attach, leave_gap, wrap

PARSED, NO_PARSE, OUT_OF_ROOM = range(3)

SENTENCE = np.dtype(
    [("weight", "f8"), ("status", "i4"), ("items", "i4"), ("first_step", "i4"), ("last_step", "i4")]
)
# `head` counts from 1; `site` is where the word adjoins, or NONE.
WORD = np.dtype([("tag", "i4"), ("head", "i4"), ("site", "i4")])
# The rule, the word and state that it applied to, and those of what they took. A gap and the
# wrapping that fills it have the same `start`.
STEP = np.dtype(
    [(name, "i4") for name in ("rule", "word", "state", "other_word", "other_state", "start")]
)


@inlined
def _corner(chart: Chart, word: int, boundary: int) -> np.record:
    return chart.corners[word * (chart.counts[0].words + 1) + boundary]


@merged
def _wait(chart: Chart, tables: Tables, attachments: np.ndarray, number: int) -> None:
    """The item takes what is on offer at its growing edge, and waits there for more."""
    item = chart.items[number]
    state = tables.states[item.state]
    corner = _corner(chart, item.word, item.start if state.leftward else item.end)
    if not item.listed:
        item.next, corner.waiting = corner.waiting, number
    place = corner.offers
    while place != NONE:
        offer = chart.offers[place]
        attach(chart, tables, attachments, number, np.int64(offer.item), np.int64(offer.arc))
        place = offer.next
    split = chart.counts[0].splits if state.action == FILL else NONE
    while split != NONE:
        leave_gap(chart, tables, number, split)
        split = chart.items[split].next


@inlined
def _offer(
    chart: Chart, tables: Tables, attachments: np.ndarray, number: int, head: int, arc: int
) -> None:
    """Offer a whole tree or part to the items of `head` that wait beside it."""
    item, counts = chart.items[number], chart.counts[0]
    corner = _corner(chart, head, item.start if head < item.start else item.end)
    if counts.offers == len(chart.offers):
        counts.full = True
    elif not item.listed:
        offer = chart.offers[counts.offers]
        offer.item, offer.arc, offer.next = number, arc, corner.offers
        corner.offers = counts.offers
        counts.offers += 1
    host = corner.waiting
    while host != NONE:
        attach(chart, tables, attachments, np.int64(host), number, arc)
        host = chart.items[host].next


@merged
def _note_split(chart: Chart, tables: Tables, number: int) -> None:
    item, counts = chart.items[number], chart.counts[0]
    if not item.listed:
        item.next, counts.splits = counts.splits, number
    for word in range(counts.words):
        host = _corner(chart, word, item.start if word < item.start else item.end).waiting
        while host != NONE:
            leave_gap(chart, tables, np.int64(host), number)
            host = chart.items[host].next
    target = counts.targets
    while target != NONE:
        wrap(chart, tables, number, target)
        target = chart.items[target].next


@kernel
def _note_target(chart: Chart, tables: Tables, number: int) -> None:
    item, counts = chart.items[number], chart.counts[0]
    if not item.listed:
        item.next, counts.targets = counts.targets, number
    split = counts.splits
    while split != NONE:
        wrap(chart, tables, split, number)
        split = chart.items[split].next


@merged
def _search(chart: Chart, tables: Tables, attachments: np.ndarray) -> tuple[int, float]:
    """The goal item and its reduced cost; NONE if there is none or the chart is full."""
    counts = chart.counts[0]
    while counts.entries and not counts.full:
        number = pop(chart)
        item = chart.items[number]
        if not item.open:
            continue
        item.open = False
        state = tables.states[item.state]
        if state.action == DONE:
            whole = item.end - item.start == counts.words and item.gaps == NONE
            for place in range(chart.arc_starts[item.word], chart.arc_starts[item.word + 1]):
                arc = chart.arcs[place]
                if arc.head == NONE:
                    if whole and not state.star and tables.starts[state.label]:
                        return number, item.cost + arc.cost
                elif not item.start <= arc.head < item.end:
                    _offer(chart, tables, attachments, number, arc.head, np.int64(place))
            if item.gaps != NONE and not state.star:
                _note_target(chart, tables, number)
        elif state.action == PART_DONE:
            if not item.start <= item.word < item.end:
                _offer(chart, tables, attachments, number, item.word, np.int64(NONE))
        elif state.action == CLOSE:
            _note_target(chart, tables, number)
        elif state.action == SPLIT:
            _note_split(chart, tables, number)
        else:
            _wait(chart, tables, attachments, number)
        item.listed = True
        if state.action in (ADJOIN, CLOSE, SPLIT):
            advance(chart, tables, number)
    return NONE, np.inf


@kernel
def _trace(
    chart: Chart, tables: Tables, scores: Scores, goal: int, words: np.ndarray, steps: np.ndarray
) -> int:
    """Read the derivation off the proofs, outermost step first. Returns the number of steps."""
    words[chart.items[goal].word].head = 0
    stack, size, count = chart.scratch, 1, 0
    stack[0] = goal
    while size:
        size -= 1
        item = chart.items[stack[size]]
        if item.rule == ANCHORED:
            words[item.word].tag = scores.tags[item.detail]
        for premise in (item.first, item.second):
            if premise != NONE:
                stack[size] = premise
                size += 1
        if item.rule in (ANCHORED, SEEDED, ADVANCED, JOINED):
            continue
        host, step = chart.items[item.first], steps[count]
        other = chart.items[item.detail if item.rule == GAPPED else item.second]
        count += 1
        step.rule, step.word, step.state = item.rule, host.word, host.state
        step.other_word, step.other_state = other.word, other.state
        step.start = other.start if item.rule == GAPPED else host.start
        if item.rule == WRAPPED and tables.states[other.state].action != DONE:
            words[host.word].head = other.word + 1
        elif item.rule != GAPPED:
            words[other.word].head, words[other.word].site = host.word + 1, item.detail
    return count


@compiled(nogil=True, _nrt=False, error_model="numpy")
def decode_sentences(
    chart: Chart,
    tables: Tables,
    scores: Scores,
    sentences: np.ndarray,
    words: np.ndarray,
    steps: np.ndarray,
) -> None:
    """Decode the sentences whose status is OUT_OF_ROOM. A word has room for two steps."""
    for number in range(len(sentences)):
        result = sentences[number]
        if result.status != OUT_OF_ROOM:
            continue
        offset, end = scores.sentence_starts[number], scores.sentence_starts[number + 1]
        clear(chart, end - offset)
        weight = load_arcs(chart, scores, offset)
        load_reach(chart, tables, scores, offset)
        for word in range(end - offset):
            first, last = scores.tag_starts[offset + word], scores.tag_starts[offset + word + 1]
            cheapest = least(scores.tag_costs, first, last)
            weight += cheapest
            for candidate in range(first, last):
                cost = scores.tag_costs[candidate] - cheapest
                anchor(chart, tables, word, scores.tags[candidate], candidate, cost)
        goal, cost = _search(chart, tables, scores.attachments)
        result.weight, result.items = weight + cost, chart.counts[0].items
        if goal != NONE:
            count = _trace(chart, tables, scores, goal, words[offset:end], steps[2 * offset :])
            result.status = PARSED
            result.first_step, result.last_step = 2 * offset, 2 * offset + count
        elif not chart.counts[0].full:
            result.status = NO_PARSE
