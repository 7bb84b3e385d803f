"""Giving arguments their roles. A predicate has one S, or one A and one P."""

from collections.abc import Hashable, Iterable, Sequence

Gains = Sequence[float]  # of S, A and P, over having no role


def fill_slots[Key: Hashable](
    candidates: Iterable[tuple[Key, Hashable, Gains]], transitive_bonus: float = 0.0
) -> dict[Key, str]:
    """The roles of one predicate's arguments that gain most.

    Each candidate names its tier. A tier has slots of its own, so that a noun outside the core can
    share a role with a pronoun in it.

    >>> fill_slots([("he", 0, (2, 1.5, 0)), ("dog", 0, (1, 0, 0.8)), ("day", 0, (-1, -1, -1))])
    {'he': 'A', 'dog': 'P'}
    """
    tiers: dict[Hashable, list[tuple[Key, Gains]]] = {}
    for key, tier, gains in candidates:
        tiers.setdefault(tier, []).append((key, gains))
    single, double = 0.0, transitive_bonus
    intransitive: dict[Key, str] = {}
    transitive: dict[Key, str] = {}
    for rivals in tiers.values():
        single += _subject(rivals, intransitive)
        double += _actor_and_undergoer(rivals, transitive)
    return transitive if double > single else intransitive


def _subject[Key: Hashable](rivals: list[tuple[Key, Gains]], roles: dict[Key, str]) -> float:
    """Add the best S to `roles`, and return its gain."""
    best, chosen = 0.0, {}
    for key, gains in rivals:
        if gains[0] > best:
            best, chosen = gains[0], {key: "S"}
    roles |= chosen
    return best


def _actor_and_undergoer[Key: Hashable](
    rivals: list[tuple[Key, Gains]], roles: dict[Key, str]
) -> float:
    """The same for A and P, in one pass that keeps the best A and the best P so far."""
    best = best_actor = best_undergoer = 0.0
    chosen: dict[Key, str] = {}
    actor = undergoer = chosen
    for key, (_, as_actor, as_undergoer) in rivals:
        if as_undergoer > 0 and best_actor + as_undergoer > best:
            best, chosen = best_actor + as_undergoer, {**actor, key: "P"}
        if as_actor > 0 and as_actor + best_undergoer > best:
            best, chosen = as_actor + best_undergoer, {key: "A", **undergoer}
        if as_actor > best_actor:
            best_actor, actor = as_actor, {key: "A"}
        if as_undergoer > best_undergoer:
            best_undergoer, undergoer = as_undergoer, {key: "P"}
    roles |= chosen
    return best
