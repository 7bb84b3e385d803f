"""The language `rrg`: any language, as field linguists write it."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import BaseDefaults, Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import DummyTokenizer, get_words_and_spaces, registry
from spacy.vocab import Vocab

from spacy_rrg.formats.tokens import tokenise, visible
from spacy_rrg.pipeline.docs import spaced_doc, without_trees


class Tokenizer(DummyTokenizer):
    """Splits text as the corpus readers do: apostrophes, hyphens and `=` stay in words."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        text = visible(text)
        words = tokenise(text)
        if " ".join(words) == text:
            return spaced_doc(self.vocab, words)
        return Doc(self.vocab, *get_words_and_spaces(words, text))


@registry.tokenizers("spacy_rrg.Tokenizer.v1")
def create_tokenizer() -> Callable[[Language], Tokenizer]:
    return lambda nlp: Tokenizer(nlp.vocab)


class RRGDefaults(BaseDefaults):
    config = {"nlp": {"tokenizer": {"@tokenizers": "spacy_rrg.Tokenizer.v1"}}}  # type: ignore[assignment]


class RRG(Language):
    lang = "rrg"
    Defaults = RRGDefaults

    def evaluate(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Parse each gold Doc with its glosses, which `spacy evaluate` would drop.

        That command prints only the scores that it knows, so brackets are also given as spans.
        """
        golds = [example.reference for example in examples]
        scores = super().evaluate(
            [Example(without_trees(gold, self.vocab), gold) for gold in golds], **kwargs
        )
        for name in ("p", "r", "f", "per_type"):
            if scores.get(f"rrg_{name}") is not None:
                scores.setdefault(f"spans_sc_{name}", scores[f"rrg_{name}"])
        return scores
