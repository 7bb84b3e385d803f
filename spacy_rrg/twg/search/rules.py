"""The deduction rules of the decoder, one kernel each.

An item says that the program of one of `word`'s supertags has reached `state` over the span
start..end, apart from `gaps`: slots that wrapping will fill.
"""

import numpy as np

from spacy_rrg.twg.search.chart import (
    ADJOINED,
    ADVANCED,
    ANCHORED,
    GAPPED,
    JOINED,
    NONE,
    SEEDED,
    SUBSTITUTED,
    WRAPPED,
    Chart,
    find,
    gap_cell,
    inlined,
    kernel,
    merge_gaps,
    merged,
    push,
)
from spacy_rrg.twg.search.estimates import can_fill, estimate, next_useful_state, site_cost
from spacy_rrg.twg.search.grammar import ADJOIN, DONE, FILL, PART, Tables

Span = tuple[int, int, int, int]  # start, end, gaps, resume
Proof = tuple[int, int, int, int]  # rule, first premise, second premise, detail


@inlined
def deduce(
    chart: Chart, tables: Tables, state: int, word: int, span: Span, cost: float, proof: Proof
) -> None:
    """Put an item on the agenda, unless it is hopeless or known at no greater cost."""
    start, end, gaps, resume = span
    state = next_useful_state(chart, tables, state, word, start, end, gaps)
    if state == NONE:
        return
    if resume != NONE and tables.states[state].action == DONE:
        # The tree has wrapped an inner node of its target, which now goes on.
        state, word = divmod(resume, chart.counts[0].words)
        state = next_useful_state(chart, tables, state, word, start, end, gaps)
        resume = NONE
        if state == NONE:
            return
    priority = cost
    if gaps == NONE and resume == NONE:
        priority += estimate(chart, tables.states[state].action, word, start, end)
    if priority == np.inf:
        return
    number = find(chart, state, word, start, end, gaps, resume)
    if number != NONE and cost < chart.items[number].cost - 1e-12:
        item = chart.items[number]
        item.cost, item.open = cost, True
        item.rule, item.first, item.second, item.detail = proof
        push(chart, number, priority)


@kernel
def _deduce_rarely(
    chart: Chart, tables: Tables, state: int, word: int, span: Span, cost: float, proof: Proof
) -> None:
    """One copy of `deduce` for the rules that seldom apply, since each copy is slow to compile."""
    deduce(chart, tables, state, word, span, cost, proof)


@inlined
def _four(a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    """One type for every call, so that `deduce` is compiled once."""
    return np.int64(a), np.int64(b), np.int64(c), np.int64(d)  # type: ignore[return-value]


@inlined
def _joined(chart: Chart, item: np.record, start: int, end: int, gaps: int, resume: int) -> Span:
    if item.gaps != NONE:
        gaps = merge_gaps(chart, np.int64(item.gaps), np.int64(gaps), np.int64(NONE))
    return _four(min(item.start, start), max(item.end, end), gaps, max(item.resume, resume))


@merged
def anchor(chart: Chart, tables: Tables, word: int, tag: int, candidate: int, cost: float) -> None:
    """Start a supertag at its word, and its parts wherever they could begin."""
    supertag = tables.supertags[tag]
    state = tables.states[supertag.first]
    while state.action != DONE:
        if state.action == FILL and not can_fill(chart, tables, state, word, word, word + 1):
            return
        state = tables.states[state.next]
    span, proof = _four(word, word + 1, NONE, NONE), _four(ANCHORED, NONE, NONE, candidate)
    _deduce_rarely(chart, tables, np.int64(supertag.first), word, span, cost, proof)
    for part in range(supertag.first_part, supertag.last_part):
        leftward = tables.parts[part, 1]
        for place in range(word + 1) if leftward else range(word + 1, chart.counts[0].words + 1):
            span, proof = _four(place, place, NONE, NONE), _four(SEEDED, NONE, NONE, NONE)
            _deduce_rarely(chart, tables, np.int64(tables.parts[part, 0]), word, span, 0.0, proof)


@inlined
def advance(chart: Chart, tables: Tables, number: int) -> None:
    """Leave a state whose work is optional."""
    item = chart.items[number]
    span = _four(item.start, item.end, item.gaps, item.resume)
    proof, then = _four(ADVANCED, number, NONE, NONE), tables.states[item.state].next
    deduce(chart, tables, np.int64(then), np.int64(item.word), span, item.cost, proof)


@inlined
def attach(
    chart: Chart, tables: Tables, attachments: np.ndarray, host: int, guest: int, arc: int
) -> None:
    """Let a waiting item take the whole tree or part beside it, by whichever rule applies."""
    item, other = chart.items[host], chart.items[guest]
    state, root = tables.states[item.state], tables.states[other.state]
    cost, site = item.cost + other.cost, NONE
    if arc == NONE:
        if state.action != PART or state.other != other.state:
            return
        if item.resume != NONE and other.resume != NONE:  # a word has one head
            return
        rule, then = JOINED, state.next
    elif state.action == FILL and not root.star and root.label == state.label:
        rule, then = SUBSTITUTED, state.next
        cost += chart.arcs[arc].cost
    elif state.action == ADJOIN and root.star:
        site, extra = _best_site(tables, attachments, state, root.label, chart.arcs[arc].row)
        if site == NONE:
            return
        rule, then = ADJOINED, item.state
        cost += chart.arcs[arc].cost + extra
    else:
        return
    span = _joined(chart, item, other.start, other.end, other.gaps, other.resume)
    proof = _four(rule, host, guest, site)
    deduce(chart, tables, np.int64(then), np.int64(item.word), span, cost, proof)


@inlined
def _best_site(
    tables: Tables, attachments: np.ndarray, state: np.record, label: int, row: int
) -> tuple[int, float]:
    best, cheapest = NONE, np.inf
    for place in range(state.first_site, state.last_site):
        cost = site_cost(tables, attachments, label, row, tables.sites[place])
        if cost < cheapest:
            best, cheapest = tables.sites[place], cost
    return best, cheapest


@kernel
def leave_gap(chart: Chart, tables: Tables, host: int, split: int) -> None:
    """Leave a slot open over the span of a split's lower end."""
    item, filler = chart.items[host], chart.items[split]
    slot = tables.states[item.state]
    touches = filler.end == item.start if slot.leftward else filler.start == item.end
    if slot.action != FILL or slot.label != tables.states[filler.state].label or not touches:
        return
    if filler.start < filler.end and filler.word != item.word:
        gap = gap_cell(chart, slot.label, filler.start, filler.end, np.int64(NONE))
        span = _joined(chart, item, filler.start, filler.end, gap, NONE)
        proof = _four(GAPPED, host, NONE, gap)
        _deduce_rarely(
            chart, tables, np.int64(slot.next), np.int64(item.word), span, item.cost, proof
        )


@kernel
def wrap(chart: Chart, tables: Tables, split: int, target: int) -> None:
    """Fill a gap of the target with a split's lower end; its upper end takes the target's place.

    If the target is a whole tree, its word depends on the split's. If it is an inner node, the
    split's word depends on its word, and the target resumes when the split's tree is whole.
    """
    item, other = chart.items[split], chart.items[target]
    lower, upper = tables.states[item.state], tables.states[other.state]
    if lower.other != upper.label or item.word == other.word:
        return
    if upper.action == DONE:
        dependent, head, resume = other.word, item.word, np.int64(NONE)
    elif lower.under_root:
        dependent, head = item.word, other.word
        resume = other.state * chart.counts[0].words + other.word
    else:
        return
    cell = other.gaps
    while cell != NONE and chart.items[cell].start != item.start:
        cell = chart.items[cell].gaps
    if cell == NONE or chart.items[cell].end != item.end or chart.items[cell].word != lower.label:
        return
    gaps = merge_gaps(chart, np.int64(other.gaps), np.int64(item.gaps), np.int64(cell))
    for number in range(chart.arc_starts[dependent], chart.arc_starts[dependent + 1]):
        if chart.arcs[number].head == head:
            cost = item.cost + other.cost + chart.arcs[number].cost
            span = _four(other.start, other.end, gaps, resume)
            proof = _four(WRAPPED, split, target, NONE)
            _deduce_rarely(
                chart, tables, np.int64(lower.next), np.int64(item.word), span, cost, proof
            )
