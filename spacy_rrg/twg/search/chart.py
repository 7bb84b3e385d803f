"""The decoder's memory: items, the table that finds them, and the agenda that orders them.

All of it is allocated before the search. The kernels then need no reference counts, which would
cost more than the search itself, and a full chart is the bound on effort.
"""

from typing import Any, NamedTuple

import numpy as np

from spacy_rrg.compiled import internal

kernel = internal(nogil=True, _nrt=False, error_model="numpy")
inlined = internal(nogil=True, _nrt=False, error_model="numpy", forceinline=True)
# For a large kernel with one caller, which would else be optimised both alone and within that.
merged = internal(inline="always")

NONE = -1
GAP_CELL = -2  # in place of a state: the item is a cell in a list of gaps

# The rule that made an item.
ANCHORED, SEEDED, ADVANCED, SUBSTITUTED, ADJOINED, JOINED, GAPPED, WRAPPED = range(8)

ITEM = np.dtype(
    [
        ("cost", "f8"),  # above the least that the item's words could cost
        ("state", "i4"),
        ("word", "i4"),
        ("start", "i4"),
        ("end", "i4"),
        ("gaps", "i4"),  # the open slots inside the span, as a list of cells
        ("resume", "i4"),  # the state and word of the target that this tree wraps from outside
        ("first", "i4"),  # the premises of the rule
        ("second", "i4"),
        ("detail", "i4"),  # the site of a sister; the candidate of an anchor
        ("next", "i4"),  # in the list that the item waits in
        ("rule", "i1"),
        ("listed", "?"),
        ("open", "?"),
    ],
    align=True,
)
ENTRY = np.dtype([("priority", "f8"), ("item", "i8")])
OFFER = np.dtype([("item", "i4"), ("arc", "i4"), ("next", "i4")])
ARC = np.dtype([("cost", "f8"), ("head", "i4"), ("row", "i4")])
# For a word and a boundary between words.
CORNER = np.dtype([("waiting", "i4"), ("offers", "i4")])
# For a span: what closing it costs the words before it and after it.
OUTSIDE = np.dtype([("before", "f8"), ("after", "f8")])
# For a word and a site or label: its furthest possible dependents.
REACH = np.dtype([("left", "i2"), ("right", "i2")])
COUNTS = np.dtype(
    [(name, "i8") for name in ("words", "items", "entries", "offers", "mask", "splits", "targets")]
    + [("full", "?"), ("wrapping", "?")],
    align=True,
)


class Chart(NamedTuple):
    counts: np.ndarray
    items: np.ndarray
    table: np.ndarray
    agenda: np.ndarray
    offers: np.ndarray
    corners: np.ndarray
    outside: np.ndarray
    reach: np.ndarray
    arcs: np.ndarray
    arc_starts: np.ndarray
    scratch: np.ndarray


def new_chart(capacity: int, words: int, arcs: int, places: int) -> Chart:
    """Room for `capacity` items, `words` words with `arcs` arcs, and `places` sites and labels."""
    return Chart(
        np.zeros(1, COUNTS),
        np.empty(capacity, ITEM),
        np.empty(4 << capacity.bit_length(), np.int32),
        np.empty(2 * capacity, ENTRY),
        np.empty(2 * capacity, OFFER),
        np.empty((words + 1) ** 2, CORNER),
        np.empty((words + 1) ** 2, OUTSIDE),
        np.empty((words, places), REACH),
        np.empty(arcs, ARC),
        np.empty(words + 1, np.int32),
        np.empty(capacity + words, np.int32),
    )


@kernel
def clear(chart: Chart, words: int) -> None:
    counts = chart.counts[0]
    counts.words = words
    counts.items = counts.entries = counts.offers = 0
    counts.splits = counts.targets = NONE
    counts.full = counts.wrapping = False
    counts.mask = min(511, len(chart.table) - 1)
    for slot in range(counts.mask + 1):
        chart.table[slot] = NONE
    for cell in range((words + 1) ** 2):
        chart.corners[cell].waiting = chart.corners[cell].offers = NONE
        chart.outside[cell].before = chart.outside[cell].after = -1.0


@inlined
def _hash(state: int, word: int, start: int, end: int, gaps: int, resume: int) -> int:
    key = (state << 33) + (word << 22) + (start << 11) + end + gaps * 7919 + resume * 104729
    return (key * 0x2545F4914F6CDD1D) >> 36


@kernel
def _grow_table(counts: np.record, table: np.ndarray, items: np.ndarray) -> None:
    """The table starts small, so that a short search stays in the processor's cache."""
    counts.mask = min(4 * counts.mask + 3, len(table) - 1)
    for slot in range(counts.mask + 1):
        table[slot] = NONE
    for number in range(counts.items):
        item = items[number]
        slot = _hash(item.state, item.word, item.start, item.end, item.gaps, item.resume)
        while table[slot & counts.mask] != NONE:
            slot += 1
        table[slot & counts.mask] = number


@inlined
def find(chart: Chart, state: int, word: int, start: int, end: int, gaps: int, resume: int) -> int:
    """The number of an item, which is made if it is new; NONE if the chart is full."""
    counts = chart.counts[0]
    slot = _hash(state, word, start, end, gaps, resume)
    while chart.table[slot & counts.mask] != NONE:
        number = chart.table[slot & counts.mask]
        item = chart.items[number]
        if (
            item.state == state
            and item.start == start
            and item.end == end
            and item.word == word
            and item.gaps == gaps
            and item.resume == resume
        ):
            return number
        slot += 1
    number = counts.items
    if number == len(chart.items):
        counts.full = True
        return NONE
    item = chart.items[number]
    item.state, item.word, item.start, item.end = state, word, start, end
    item.gaps, item.resume = gaps, resume
    item.cost = np.inf
    item.listed = item.open = False
    chart.table[slot & counts.mask] = number
    counts.items += 1
    if 2 * counts.items > counts.mask:
        _grow_table(counts, chart.table, chart.items)
    return number


@inlined
def gap_cell(chart: Chart, label: int, start: int, end: int, rest: int) -> int:
    """The list of this gap and then those of `rest`. The casts let `find` be compiled once."""
    whole: Any = np.int64
    return find(chart, whole(GAP_CELL), whole(label), whole(start), whole(end), rest, whole(NONE))


@inlined
def push(chart: Chart, item: int, priority: float) -> None:
    counts, agenda = chart.counts[0], chart.agenda
    place = counts.entries
    if place == len(agenda):
        counts.full = True
        return
    counts.entries += 1
    while place > 0 and agenda[(place - 1) >> 1].priority >= priority:
        agenda[place] = agenda[(place - 1) >> 1]
        place = (place - 1) >> 1
    agenda[place].priority, agenda[place].item = priority, item


@inlined
def pop(chart: Chart) -> int:
    counts, agenda = chart.counts[0], chart.agenda
    best = agenda[0].item
    counts.entries -= 1
    size = counts.entries
    priority, item = agenda[size].priority, agenda[size].item
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += agenda[child + 1].priority < agenda[child].priority
        if agenda[child].priority >= priority:
            break
        agenda[place] = agenda[child]
        place = child
    agenda[place].priority, agenda[place].item = priority, item
    return best


@kernel
def merge_gaps(chart: Chart, first: int, second: int, filled: int) -> int:
    """The list of the gaps in two lists, less the cell `filled` of the first.

    Lists are sorted and their cells are shared, so equal lists have equal numbers.
    """
    count = 0
    while first != NONE or second != NONE:
        if second == NONE or (
            first != NONE and chart.items[first].start < chart.items[second].start
        ):
            cell, first = first, chart.items[first].gaps
            if cell == filled:
                continue
        else:
            cell, second = second, chart.items[second].gaps
        chart.scratch[count] = cell
        count += 1
    gaps: int = np.int64(NONE)  # type: ignore[assignment]
    for place in range(count - 1, -1, -1):
        gap = chart.items[chart.scratch[place]]
        gaps = gap_cell(chart, gap.word, gap.start, gap.end, gaps)
    return gaps
