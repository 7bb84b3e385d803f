"""A function's remembered results."""

from collections.abc import Callable


class Memo[Key, Value](dict[Key, Value]):
    """`memo[key]` is `function(key)`. It starts afresh when full.

    Unlike a method under `functools.lru_cache`, it can be pickled with the object that owns it.

    >>> lengths = Memo(len, most=2)
    >>> [lengths[word] for word in ("a", "bb", "ccc")], list(lengths)
    ([1, 2, 3], ['ccc'])
    """

    def __init__(self, function: Callable[[Key], Value], most: int = 200_000) -> None:
        self.function, self.most = function, most

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self.most:
            self.clear()
        value = self[key] = self.function(key)
        return value
