"""The languages in which glosses and translations are written."""

import re
import unicodedata
from functools import cache, lru_cache

from spacy_rrg.files import read_text
from spacy_rrg.resources import DATA


def fold(name: str) -> str:
    """A name in lower case and without accents."""
    return "".join(
        c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c)
    )


@cache
def known_languages() -> dict[str, str]:
    """The ISO 639-1 code for each code and name of a common language."""
    rows = (line.split() for line in read_text(DATA / "languages.txt").splitlines()[1:])
    return {name: row[0] for row in rows for name in row}


@lru_cache(maxsize=256)
def language_code(tag: str) -> str | None:
    """The ISO 639-1 code for a language tag or name, if it has one that we know.

    >>> language_code("es-MX"), language_code("Français"), language_code("qaa-x-kal")
    ('es', 'fr', None)
    """
    first = re.split("[-_]", fold(tag.strip()))[0]
    is_code = len(first) == 2 and first.isascii() and first.isalpha()
    return first if is_code else known_languages().get(first)


def language_name(code: str) -> str:
    """
    >>> language_name("es"), language_name("qaa")
    ('Spanish', 'the language qaa')
    """
    names = (name for name, own in known_languages().items() if own == code and len(name) > 3)
    return next(names, "").capitalize() or f"the language {code}"
