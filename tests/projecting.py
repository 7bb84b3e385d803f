"""A small English and Polish corpus with right trees and links, and a tiny encoder."""

from pathlib import Path

from hypothesis import strategies as st

from spacy_rrg.record import Record


def parsed(text):
    """A record from words such as `dog/NOUN/3/nsubj`."""
    words, pos, heads, deprels = map(
        list, zip(*(word.split("/") for word in text.split()), strict=True)
    )
    return Record(words=words, pos=pos, ud_heads=list(map(int, heads)), deprels=deprels)


def arcs(record):
    return " ".join(
        map("{}/{}/{}".format, record["words"], record["ud_heads"], record["deprels"], strict=True)
    )


def is_tree(heads):
    """Whether there is one root, and every word reaches it."""
    reached = {0}
    for _ in heads:
        reached |= {word for word, head in enumerate(heads, 1) if head in reached}
    return heads.count(0) == 1 and len(reached) == len(heads) + 1


NOUNS = {  # nominative, accusative, genitive
    "dog": ("pies", "psa", "psa"),
    "woman": ("kobieta", "kobietę", "kobiety"),
    "teacher": ("nauczyciel", "nauczyciela", "nauczyciela"),
    "sister": ("siostra", "siostrę", "siostry"),
    "neighbour": ("sąsiad", "sąsiada", "sąsiada"),
}
VERBS = {"sees": "widzi", "likes": "lubi", "knows": "zna"}


def corpus():
    """English records, Polish records with their right trees, and the right links."""
    english, polish, links = [], [], []
    for a, b in ((a, b) for a in NOUNS for b in NOUNS if a != b):
        for verb, czasownik in VERBS.items():
            start = f"The/DET/2/det {a}/NOUN/3/nsubj {verb}/VERB/0/root the/DET/5/det"
            english.append(parsed(f"{start} {b}/NOUN/3/obj ./PUNCT/3/punct"))
            start = f"{NOUNS[a][0]}/NOUN/2/nsubj {czasownik}/VERB/0/root"
            polish.append(parsed(f"{start} {NOUNS[b][1]}/NOUN/2/obj ./PUNCT/2/punct"))
            links.append({(1, 0), (2, 1), (4, 2), (5, 3)})
        start = f"The/DET/2/det {a}/NOUN/6/nsubj of/ADP/5/case the/DET/5/det {b}/NOUN/2/nmod"
        english.append(parsed(f"{start} sleeps/VERB/0/root ./PUNCT/6/punct"))
        start = f"{NOUNS[a][0]}/NOUN/3/nsubj {NOUNS[b][2]}/NOUN/1/nmod"
        polish.append(parsed(f"{start} śpi/VERB/0/root ./PUNCT/3/punct"))
        links.append({(1, 0), (4, 1), (5, 2), (6, 3)})
    return english, polish, links


def bare(records):
    return [Record(words=record["words"]) for record in records]


WORDS = ["the", "of", "w", "się", "nie", "może", "spać", "kot", "Jan", "1996", ",", ".", "<&>"]
TAGS = ["NOUN", "VERB", "ADP", "AUX", "ADJ", "PROPN", "DET", "PUNCT"]
RELATIONS = ["nsubj", "obj", "aux", "case", "det", "nmod", "compound", "cop", "conj", "punct"]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=7)


@st.composite
def trees(draw, relations=RELATIONS):
    """Any dependency tree, projective or not, with any labels."""
    words = draw(sentences)
    order = draw(st.permutations(range(len(words))))
    heads = [0] * len(words)
    for done, word in enumerate(order[1:], 1):
        heads[word] = draw(st.sampled_from(order[:done])) + 1
    return Record(
        words=words,
        pos=[draw(st.sampled_from(TAGS)) for _ in words],
        ud_heads=heads,
        deprels=[draw(st.sampled_from(relations)) if head else "root" for head in heads],
    )


def tiny_encoder(folder: Path, synonyms):
    """Save a random BERT whose layers change next to nothing, so that a word's state is its own.

    Each group of `synonyms` shares one embedding: the encoder knows them to be translations.
    """
    import torch
    from transformers import BertConfig, BertModel, BertTokenizerFast

    groups = [[word] for word in ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##x")]
    groups += synonyms
    rows = {word: row for row, group in enumerate(groups) for word in group}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vocab.txt").write_text("\n".join(rows), encoding="utf-8")
    BertTokenizerFast.from_pretrained(folder, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 16, "max_position_embeddings": 32}
    model = BertModel(
        BertConfig(vocab_size=len(rows), num_hidden_layers=3, num_attention_heads=2, **sizes)
    )
    model.embeddings.word_embeddings.weight.data = torch.randn(len(groups), 64)[list(rows.values())]
    model.save_pretrained(folder)
    return folder
