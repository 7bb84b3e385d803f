import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_rrg.gloss.operators import OPERATORS
from spacy_rrg.gloss.table import GlossTable

TABLE = GlossTable()


def operators(gloss, table=TABLE, word_class=""):
    found = table.morphemes(gloss, "", word_class)
    return ", ".join(" ".join(one)[3:] for morpheme in found for one in morpheme.operators)


def participants(gloss, table=TABLE, word_class=""):
    found = table.morphemes(gloss, "", word_class)
    return [" ".join(filter(None, one[:4])) for m in found for one in m.participants]


@pytest.mark.parametrize(
    ("gloss", "morph", "expected"),
    [
        ("3SG-go=PST", "a-end=a", "prefix a -, stem end , suffix a ="),
        ("<AV>buy", "b<um>ili", "infix um <>, stem bili "),
        ("leave<PRS>-INF", "reli<n>qu-ere", "stem reliqu , infix n <>, suffix ere -"),
        ("RED~walk", "la~lakad", "prefix la ~, stem lakad "),
        ("white-eye-PL", "vyap-an", "stem vyap , suffix an -"),
        ("white-eye", "vy-ap", "stem vy , stem ap -"),
        ("go-PST-3SG", "gin-g", "stem  , suffix  -, suffix  -"),
        ("go[-3SG]", "ga", "stem ga "),
        ("NEG-COP-PST", "m-i-a", "prefix m -, stem i , suffix a -"),
        ("-PST", "-a", "suffix a -"),
        ("3SG=", "i=", "prefix i ="),
        ("", "", ""),
    ],
)
def test_positions_forms_and_signs(gloss, morph, expected):
    found = TABLE.morphemes(gloss, morph)
    assert ", ".join(f"{one.position} {one.form} {one.sign}" for one in found) == expected


@pytest.mark.parametrize(
    ("gloss", "expected"),
    [
        ("go.PST.3SG", "TNS CLAUSE"),
        ("NEG-go-VEN-IPFV-ABIL", "NEG CORE, DIR CORE, ASP NUC, MOD CORE"),
        ("go-PLURAC-IRR-PST.UNW=Q", "EVQ CORE, STA CLAUSE, TNS CLAUSE, EVID CLAUSE, IF CLAUSE"),
        ("go-PROH", "IF CLAUSE, NEG CORE"),
        ("dog-CLF-PL-DEF=PROX", "NASP NUC_N, NUM CORE_N, DEF NP, DEIC NP"),
        ("3SG.POSS-dog-PL", "NUM CORE_N"),
        ("dog-1PL.POSS", ""),
        ("I.PL-go-PST", "TNS CLAUSE"),
        ("2-see-PL", ""),
        ("1-PL-ERG", ""),
        ("DEM.PL", "DEIC NP"),
        ("go-COND", ""),
    ],
)
def test_operators_and_their_layers(gloss, expected):
    assert operators(gloss) == expected


def test_the_hosts_class_settles_whether_number_is_agreement():
    assert (operators("go-PL", word_class="V"), operators("go-PL")) == ("", "NUM CORE_N")
    assert participants("go-PL", word_class="V") == ["Plur"]


def test_an_operator_names_its_abbreviation():
    assert TABLE.morphemes("go.3SG.NEG.PST")[0].operator_glosses == ("NEG", "PST")


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"hint": "OP-TNS + OP-ASP NUC"}, "TNS CLAUSE, ASP NUC"),
        ({"hint": "op-neg nuc, op-if"}, "NEG NUC, IF CLAUSE"),
        ({"features": "Tense=Fut|Polarity=Neg"}, "TNS CLAUSE, NEG CORE"),
        ({"features": "Tense=Fut", "hint": "ADV"}, ""),
        ({"hint": "none"}, ""),
        ({"features": "none"}, ""),
        ({"english": "long ago"}, "TNS CLAUSE"),
    ],
)
def test_a_users_row_decides_the_operators(row, expected):
    assert operators("go-PST", GlossTable([{"gloss": "PST", **row}])) == expected


@pytest.mark.parametrize(
    ("gloss", "expected"),
    [
        ("go.PST.3SG.F", ["3 Sing Fem"]),
        ("see-1/2.SG", ["1,2 Sing"]),
        ("descend-1S/P.DS", ["1"]),
        ("see-3>1", ["3 subj", "1 obj"]),
        ("see-3<1", ["3 obj", "1 subj"]),
        ("see-3SG.M>1PL", ["3 Sing Masc subj", "1 Plur obj"]),
        ("<3SG>see", ["3 Sing"]),
        ("see<1PL>PST", ["1 Plur"]),
        ("12-go", ["1 Plur"]),
        ("13", []),
        ("3FS-go", ["3 Sing Fem"]),
        ("1+2.PL", ["1 Plur"]),
        ("SBJ.1SG.OBJ.3PL-see", ["1 Sing subj", "3 Plur obj"]),
        ("B1SG-E3P-see", ["1 Sing abs", "3 Plur erg"]),
        ("see-3SG.ABS-1SG.ERG", ["3 Sing abs", "1 Sing erg"]),
        ("house-1SG-POSS", ["1 Sing psor"]),
        ("POSS1SG-house", ["1 Sing psor"]),
        ("2-see-PL", ["2 Plur"]),
        ("III-do-PST", ["III"]),
        ("SM7-PST-OM2-see", ["7 subj", "2 obj"]),
        ("SM1SG-see", ["1 Sing subj"]),
        ("=F.SG", ["Sing Fem"]),
        ("girl.F-PL", []),
        ("dog-OBJ", []),
    ],
)
def test_participants(gloss, expected):
    assert participants(gloss) == expected


def test_the_ergative_set_marks_a_nouns_possessor():
    assert participants("E3S-house", word_class="N") == ["3 Sing psor"]


@pytest.mark.parametrize(
    ("gloss", "kind"),
    [
        ("go-SS.SEQ", "same-subject"),
        ("go-3SG.DS", "different-subject"),
        ("go-PFV.CVB", "converb"),
        ("go-PURP.CVB", "purpose"),
        ("go-COND", "condition"),
        ("go=QUOT", "quotative"),
        ("COMP", "complement"),
        ("REL", "relative"),
        ("and", "coordination"),
        ("dog=TOP", ""),
        ("as.if", ""),
    ],
)
def test_linkers(gloss, kind):
    assert TABLE.morphemes(gloss)[-1].linker == kind


@pytest.mark.parametrize(
    ("gloss", "feature", "value"),
    [
        ("dog-OBJ", "Case", "Acc"),
        ("dog=DOM", "Case", "Acc"),
        ("SBJ", "Case", "Nom"),
        ("dog-AGT", "Case", "Erg"),
        ("see-PST-OBJ", "Case", None),
        ("house-IN.ESS", "Case", "Ine"),
        ("house-SUPER-ABL", "Case", "Abl"),
        ("1PL.IN", "Clusivity", "In"),
        ("DEM.IISG", "NounClass", "II"),
        ("CL7-book", "NounClass", "7"),
        ("man-OBV", "Obviation", "Obv"),
        ("buy-PV", "Pivot", "Undergoer"),
        ("break-ANTIC", "Valency", "Intr"),
        ("see-1/3p", "Person[obj]", None),
    ],
)
def test_features_that_mean_the_same_in_every_language(gloss, feature, value):
    assert TABLE.analyse(gloss).features.get(feature) == value


@pytest.mark.parametrize(
    ("gloss", "lemma"),
    [
        ("its.fruit", "its.fruit"),
        ("3sg.pst.do", "do"),
        ("$res.in.two", "in.two"),
        ("Little.Eagle", "little.eagle"),
        ("tree.sp", "tree.sp"),
        ("go-up", "go-up"),
    ],
)
def test_words_that_are_spelt_like_abbreviations_stay_words(gloss, lemma):
    assert (TABLE.analyse(gloss).lemma, TABLE.analyse(gloss).unknown) == (lemma, ())


def test_a_users_hint_for_a_word_holds_though_an_abbreviation_is_spelt_so():
    table = GlossTable([{"gloss": "down", "hint": "OP-DIR NUC"}])
    assert (table.analyse("down").lemma, table.analyse("down").hint) == ("down", ("OP-DIR", "NUC"))
    assert table.analyse("down").features == {}


def test_a_table_can_be_sent_to_another_process():
    before = TABLE.morphemes("go-PST")
    assert pickle.loads(pickle.dumps(TABLE)).morphemes("go-PST") == before


PARTS = st.sampled_from(["go", "dog", "PST", "3SG", "PL", "NEG", "1>2", "ERG", "III", "XYZ"])


@given(st.lists(st.tuples(st.sampled_from("-=~"), PARTS), min_size=1, max_size=6))
def test_a_word_that_lines_up_gives_each_morpheme_its_form(parts):
    gloss = "".join(sign + part for sign, part in parts)[1:]
    morph = "".join(f"{sign}m{index}" for index, (sign, _) in enumerate(parts))[1:]
    found = TABLE.morphemes(gloss, morph)
    assert [(one.gloss, one.form) for one in found] == [
        (part, f"m{index}") for index, (_, part) in enumerate(parts)
    ]
    assert [one.lexical for one in found] == [part in ("go", "dog") for _, part in parts]
    assert any(one.position == "stem" for one in found)


@given(st.text(max_size=20) | st.text("0123SGPLIEAin./+-=~<>[]$ ", max_size=14), st.text("a-<>"))
def test_any_gloss_has_morphemes(gloss, morph):
    for one in TABLE.morphemes(gloss, morph):
        assert len(one.operators) == len(one.operator_glosses)
        assert all(role in OPERATORS and layer for role, layer in one.operators)
