"""Test the LN-fr reader's tags, types and targets, on made-up inputs and on the real files."""

import csv

import pytest

from idiomscope.corpora.formats import french_idioms, french_occurrences
from idiomscope.errors import UserError
from idiomscope.language.tags import WORD_CLASS_BY_TAG
from tests.corpora.helpers import format_csv, write_file
from tests.support.workflow import DATA_DIR, LoadedCorpus, requires_real_data

# Node ID, name, pattern and components of the idioms that others embed.
EMBEDDED_IDIOMS = [
    ("n1", "lampe de poche", "NC Prép NC", "((,lampe),(,de),(,poche))"),
    ("n2", "à vélo", "", ""),
]


def get_offsets(text, phrases):
    """Return the span of each of `phrases`, searched for from left to right."""
    spans = []
    for phrase in phrases:
        start = text.index(phrase, spans[-1][1] if spans else 0)
        spans.append((start, start + len(phrase)))
    return spans


def read_idiom(directory, name, pattern, components, marked_text):
    """Read one idiom use, whose spans are in brackets, and return its `word/tag` occurrences."""
    text = marked_text.replace("[", "").replace("]", "")
    phrases = [part.partition("]")[0] for part in marked_text.split("[")[1:]]
    offsets = "".join(f"{start + 1},{end + 1};" for start, end in get_offsets(text, phrases))
    units = [("n0", name, pattern, components), *EMBEDDED_IDIOMS]
    tables = {
        "01-lsnodes.csv": [("id", "entry"), *((unit[0], unit[0]) for unit in units)],
        "02-lsentries.csv": [("id", "name", "addtoname"), *((*unit[:2], "") for unit in units)],
        "06-lsgramcharac-rel.csv": [
            ("node", "phraseolstruc", "embeddedlex", "POS", "othercharac"),
            *((unit[0], *unit[2:], "gc:78", "(ls:fr:gc:166)") for unit in units),
        ],
        "17-lsex.csv": [("id", "content"), ("x", text)],
        "18-lsex-rel.csv": [("node", "example", "occurrence"), ("n0", "x", offsets)],
    }
    for file_name, rows in tables.items():
        with (directory / file_name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(rows)
    (directory / "05-lsgramcharac-model.xml").write_text(
        '<model><characteristic id="gc:78" name="locution verbale"/></model>'
    )
    corpus = LoadedCorpus(directory / "17-lsex.csv", format="lnfr", language="fr")
    tags = iter(corpus.targets["pos"].fillna("?"))
    return [
        " ".join(f"{word}/{next(tags)}" for word in words) for words in corpus.get_target_words()
    ]


@pytest.mark.parametrize(
    ("name", "pattern", "components", "text", "expected"),
    [
        pytest.param(
            "se peindre le nez",
            "Vpro Art NC ($2)",
            "((,se peindre),(,le),(,nez),(,))",
            "Tu [te peins le nez].",
            "te/Pro peins/V le/Art nez/N",
            id="reflexive verb",
        ),
        pytest.param(
            "ne pas être",
            "AdvNég V",
            "((,ne pas),(,être))",
            "Il [n’est pas].",
            "n/Adv est/V pas/Adv",
            id="main verb inside the negation",
        ),
        pytest.param(
            "se tromper du côté",
            "Vpro Prép Art NC",
            "((,se tromper),(,de),(,le),(,côté))",
            "Il [se trompe du côté].",
            "se/Pro trompe/V du/PrepArt côté/N",
            id="as many codes as words, but shifted",
        ),
        pytest.param(
            "fête des lampes",
            "NC Prép NC",
            "((,fête),(,des),(,lampes))",
            "La [fête des lampes].",
            "fête/N des/PrepArt lampes/N",
            id="amalgam with one code",
        ),
        pytest.param(
            "à la lampe de poche",
            "Prép Art LocN",
            "((,à),(,la),(n1,))",
            "Lis [à la lampe de poche].",
            "à/Prep la/Art lampe/N de/Prep poche/N",
            id="embedded idiom",
        ),
        pytest.param(
            "poste à vélo",
            "NC LocPrép",
            "((,poste),(n2,))",
            "La [poste à vélo].",
            "poste/N à/? vélo/?",
            id="embedded idiom without a pattern",
        ),
        pytest.param(
            "poste à vélo",
            "LocN",
            "((n0,))",
            "La [poste à vélo].",
            "poste/? à/? vélo/?",
            id="idiom that embeds itself",
        ),
        pytest.param(
            "en porte-clés",
            "Prép NC",
            "((,en),(,porte-clés))",
            "Monté [en porte-clés].",
            "en/Prep porte/? clés/?",
            id="compound",
        ),
        pytest.param(
            "peindre le nez",
            "V Art NC",
            "((,peindre),(,le),(,nez))",
            "Il [peint son museau].",
            "peint/V son/? museau/N",
            id="substituted words",
        ),
        pytest.param(
            "avoir le nez",
            "V Art NC",
            "((,avoir),(,le),(,nez))",
            "Il [avait] souvent [eu le nez].",
            "eu/V le/Art nez/N",
            id="auxiliary in its own span",
        ),
        pytest.param(
            "peindre le nez", "", "", "Il [peint le nez].", "peint/? le/? nez/?", id="no pattern"
        ),
    ],
)
def test_reader_tags_idiom_words(tmp_path, name, pattern, components, text, expected):
    assert read_idiom(tmp_path, name, pattern, components, text) == [expected]


def test_reader_separates_repeats_of_a_shortened_idiom(tmp_path):
    actual = read_idiom(tmp_path, *EMBEDDED_IDIOMS[0][1:], "Une [lampe], deux [lampes].")
    assert actual == ["lampe/N", "lampes/N"]


def load_small_lexicon(directory, offset_error=0):
    """Read five units that link into one example, with `offset_error` added to each offset."""
    html = (
        "<html><body><p>&quot;Ils <i>perdirent</i> vite la tête&quot; au pas, au pas. Il s’est"
        " fracturé l’os et a bien mangé, on mange.</p></body></html>"
    )
    units = [
        ("perdre la tête", 78, "V Art NC ($2)", 166, ["perdirent", "la tête"]),
        ("au pas", 22, "Prép.Circ Art NC", 168, ["au pas,", "au pas."]),
        ("fracturer", 23, "", 1, ["s’est fracturé"]),
        ("manger", 23, "", 1, ["a bien", "mangé", "mange."]),
        ("Il s’est", 23, "", 170, ["Il s’est"]),
    ]
    nodes = [("id", "entry")]
    entries = [("id", "addtoname", "name")]
    characteristics = [("node", "POS", "phraseolstruc", "embeddedlex", "othercharac")]
    links = [("node", "example", "occurrence")]
    for index, (name, pos_id, pattern, class_id, phrases) in enumerate(units):
        offsets = ""
        for phrase in phrases:  # a trailing "bien" or punctuation only makes the phrase unique
            start = html.index(phrase) + 1 + offset_error
            end = start + len(phrase.removesuffix(" bien").rstrip(",."))
            offsets += f"{start},{end};"
        node = f"n{index}"
        nodes.append((node, f"e{index}"))
        entries.append((f"e{index}", "", name))
        characteristics.append((node, f"gc:{pos_id}", pattern, "", f"(ls:fr:gc:{class_id})"))
        links.append((node, "x1", offsets))
    tables = {
        "01-lsnodes.csv": nodes,
        "02-lsentries.csv": entries,
        "06-lsgramcharac-rel.csv": characteristics,
        "17-lsex.csv": [("id", "content"), ("x1", html)],
        "18-lsex-rel.csv": [*links, ("n0", "x2", "1,2;")],
    }
    for file_name, rows in tables.items():
        write_file(directory / file_name, format_csv(rows, "\t", quoting=csv.QUOTE_ALL))
    names = {78: "locution verbale", 22: "locution prépositionnelle", 23: "verbe"}
    elements = "".join(
        f'<characteristic id="gc:{key}" name="{name}"/>' for key, name in names.items()
    )
    write_file(
        directory / "05-lsgramcharac-model.xml",
        f'<model><characteristic id="top">{elements}</characteristic></model>',
    )
    return LoadedCorpus(directory / "17-lsex.csv", format="lnfr", language="fr")


def test_reader_maps_html_offsets_and_tells_repeats_from_gaps(tmp_path):
    corpus = load_small_lexicon(tmp_path)
    assert corpus.sentences["text"][0].startswith('"Ils perdirent vite la tête" au pas')
    assert corpus.get_target_words() == [
        ["perdirent", "la", "tête"],
        ["au", "pas"],
        ["au", "pas"],
        ["fracturé"],
        ["mangé"],
        ["mange"],
    ]
    assert list(corpus.targets["pos"]) == [
        "V",
        "Art",
        "N",
        "PrepArt",
        "N",
        "PrepArt",
        "N",
        "V",
        "V",
        "V",
    ]
    assert list(corpus.occurrences["length"]) == [3, 2, 2, 1, 1, 1]
    assert list(corpus.occurrences["expression_type"][:2]) == ["verbal", "prepositional"]
    assert corpus.metadata["labels"] == {"strong idiom": 1, "weak idiom": 2, "simple lexeme": 3}
    assert list(corpus.set_aside["row"]) == [6, 7]


def test_reader_rejects_misaligned_offsets(tmp_path):
    with pytest.raises(
        UserError, match=r"offsets are not on word boundaries.*18-lsex-rel.csv, row 2"
    ):
        load_small_lexicon(tmp_path, offset_error=2)


def test_lexeme_target_is_the_form_of_its_lemma():
    text = "Des tartes aux prunes."
    spans = get_offsets(text, ["tartes aux prunes"])
    assert french_occurrences.find_lexeme_occurrences(text, spans, "tarte") == get_offsets(
        text, ["tartes"]
    )


@pytest.mark.parametrize(
    ("part_of_speech", "expected"),
    [("clausatif nominal", "nominal"), ("préposition", "prepositional"), ("other", "other")],
)
def test_idiom_type_follows_the_syntactic_head(part_of_speech, expected):
    assert french_idioms.get_idiom_type(part_of_speech) == expected


@pytest.fixture(scope="module")
def real_corpus(tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("lnfr")
    return LoadedCorpus(
        DATA_DIR / "lnfr/17-lsex.csv", format="lnfr", language="fr", output_dir=output_directory
    )


@pytest.fixture(scope="module")
def real_tokens(real_corpus):
    uses = real_corpus.occurrences[["occurrence", "label", "length"]]
    return real_corpus.targets.merge(uses, on="occurrence")


@pytest.mark.slow
@requires_real_data
def test_real_corpus_has_the_papers_eleven_idiom_types(real_corpus):
    assert real_corpus.occurrences["expression_type"].nunique() == 11


@pytest.mark.slow
@requires_real_data
def test_real_corpus_token_counts(real_tokens):
    is_idiom = real_tokens["label"] != french_idioms.LEXEME_LABEL
    assert (~is_idiom).sum() == 46_986
    assert real_tokens.loc[is_idiom, "occurrence"].nunique() == 5_037
    assert is_idiom.sum() == 14_931
    assert real_tokens.loc[is_idiom, "pos"].isna().sum() == 2_444


@pytest.mark.slow
@requires_real_data
def test_real_idiom_uses_with_more_or_fewer_targets_than_their_length(real_tokens):
    uses = real_tokens.groupby("occurrence")["length"].agg(["size", "first"])
    assert (uses["size"] < uses["first"]).sum() == 131
    assert (uses["size"] > uses["first"]).sum() == 37


@pytest.mark.slow
@requires_real_data
def test_real_lexemes_have_the_papers_function_word_share_without_prepositions(real_tokens):
    tags = real_tokens.loc[real_tokens["label"] == french_idioms.LEXEME_LABEL, "pos"].dropna()
    is_function_word = tags[tags != "Prep"].map(WORD_CLASS_BY_TAG) == "function"
    assert 100 * is_function_word.mean() == pytest.approx(0.5, abs=0.1)
