"""Tests of matching in the languages other than English."""

import sys

import pytest

from idiomscope.errors import UserError
from idiomscope.language.morphology import turkish
from idiomscope.language.span_markup import parse_span_markup
from idiomscope.matching import MatchFailure, match_expression
from idiomscope.matching.matcher import ExpressionMatcher
from tests.matching.helpers import format_matches, parse_cases, search_text

# Language, expression, and the sentence with its expected spans marked.
MATCHES = parse_cases("""
de | von etw. die Nase voll haben | Ich [[habe]] [[davon]] [[die]] [[Nase]] [[voll]].
de | von etw. die Nase voll haben | Wir [[haben]] [[die]] [[Nase]] [[voll]] [[vom]] Regen.
de | die Nase voll haben von etwas | [[Davon]] [[hat]] er [[die]] [[Nase]] [[voll]].
de | ein Auge auf jemanden werfen | Sie hat [[ein]] [[Auge]] [[darauf]] [[geworfen]].
de | einer Sache auf den Grund gehen | Wir [[gehen]] dem Fall [[auf]] [[den]] [[Grund]].
de | in Kauf nehmen | Sie [[nahm]] Lärm und hohe Kosten [[in]] [[Kauf]].
de | ins Gras beißen | Er hat [[in]] [[das]] [[Gras]] [[gebissen]].
de | den Faden verlieren | Sie hat [[den]] [[Faden]] [[verloren]].
de | der rote Faden | Er sucht [[den]] [[roten]] [[Faden]].
de | eine Rolle spielen | [[Eine]] große [[Rolle]] [[spielt]] das Wetter.
de | das Blatt wendet sich | Dann [[wendete]] [[sich]] [[das]] [[Blatt]].
es | poner el grito en el cielo | Han [[puesto]] [[el]] [[grito]] [[en]] [[el]] [[cielo]].
es | ponerse las pilas | ¡[[Ponte]] [[las]] [[pilas]]!
es | echar una mano | [[Échame]] [[una]] [[mano]].
es | irse por las ramas | [[Se]] [[fue]] [[por]] [[las]] [[ramas]].
es | arreglárselas | [[Se]] [[las]] [[arregla]] sola.
fr | avoir peur | Il n'[[a]] pas [[peur]].
fr | ouvrir les yeux | Elle a [[ouvert]] [[les]] [[yeux]].
fr | poser un lapin | Ne me [[pose]] pas de [[lapin]].
fr | à côté de | Il vit [[à]] [[côté]] [[des]] quais.
fr | à côté de | Il vit [[à]] [[côté]] [[du]] port.
fr | par cœur | Je le sais [[par]] [[coeur]].
it | aprire le danze | La banda ha [[aperto]] [[le]] [[danze]].
it | voltare pagina | Ha dovuto [[voltare]] più volte [[pagina]].
it | puntare su | Lei [[punta]] [[sulla]] qualità.
it | essere a il verde | [[Siamo]] [[al]] [[verde]].
it | farcela | Non [[ce]] [[la]] [[faccio]].
it | rendersi conto | [[Mi]] [[rendo]] [[conto]] di tutto.
it | presentare si | [[Si]] [[presenta]] domani.
it | mettere la pulce nell'orecchio | [[Mise]] [[nell]]'[[orecchio]] [[la]] [[pulce]].
ca | mossegar-se la llengua | [[Es]] [[mossega]] [[la]] [[llengua]].
bg | изразя-(се) надежда | Тя [[изрази]] [[надежда]].
bg | се надявам-се | [[Надяват]] [[се]] на помощ.
ru | водить кого-л. за нос | Она [[водила]] своего мужа [[за]] [[нос]].
ru | плясать под чью-либо дудку | Он [[пляшет]] [[под]] её [[дудку]].
ru | опускать руки | Он [[опустил]] [[руки]].
tr | kafayı yemek | Sınavdan sonra [[kafayı]] [[yedik]].
tr | kafayı yemek | Böyle giderse [[kafayı]] mı [[yiyeceğiz]]?
tr | kulak vermek | Lütfen bana [[kulak]] [[verin]].
he | ירד מהפסים | היא [[יורדת]] [[מהפסים]]
he | ירד מהפסים | קל [[לרדת]] [[מהפסים]]
he | הרים ידיים | היא [[מרימה]] [[ידיים]]
he | עשה חיים | הם נסעו [[ועשו]] [[חיים]]
he | שם לב | היא [[שמה]] [[לב]]
zh | 画蛇添足 | 這是[[畫]][[蛇]][[添]][[足]]。
""")

SEARCH_NON_MATCHES = parse_cases("""
de | ins Wasser fallen | Im Wasser fallen die Farben auf.
de | im Eimer sein | Das Obst ist im Eimer gewaschen worden.
de | im Eimer sein | Der Fisch im Eimer ist tot.
de | Schule machen | Die Schule macht Spaß.
de | Kopf stehen | Auf dem Kopf steht ein Hut.
de | baden gehen | Er geht nach Baden.
de | den Löffel abgeben | Er gibt den Löffel, und sie reist ab.
de | von etw. die Nase voll haben | Sie hat die Nase voll Staub.
es | tener lugar | Tiene un lugar en la mesa.
es | arreglárselas | El chico se arregla el pelo.
fr | prendre place | Il prend la place du maire.
fr | avoir un ticket | Il va s'offrir un ticket.
it | voltare pagina | Legge due volte pagina tre.
fr | en finir | Il part en fin de semaine.
it | volerci | Si vuole partire.
tr | kafayı yemek | Kafayı yeni kaldırdı.
tr | zaman öldürmek | O zaman öldü.
he | ירד מהפסים | הקרון נפל מהפסים
""")

# The verb is too far from the other words for a search.
DISTANT_MATCHES = parse_cases("""
it | tagliare la corda | [[La]] [[corda]] che hai comprato ieri al mercato l'ho [[tagliata]] io.
tr | kapı açmak | [[Kapıyı]] dün akşam eve gelen yaşlı komşumuz büyük bir zorlukla [[açtı]].
""")


@pytest.mark.parametrize(("language", "expression", "expected"), MATCHES)
def test_lookup_and_search_find_inflected_expression(language, expression, expected):
    text, _ = parse_span_markup(expected)
    assert format_matches(text, match_expression([expression], text, language)) == [expected]
    assert format_matches(text, search_text(expression, text, language)) == [expected]


@pytest.mark.parametrize(("language", "expression", "text"), SEARCH_NON_MATCHES)
def test_search_rejects_words_of_other_phrases(language, expression, text):
    assert search_text(expression, text, language) == []


@pytest.mark.parametrize(("language", "expression", "expected"), DISTANT_MATCHES)
def test_only_lookup_finds_distant_verb(language, expression, expected):
    text, _ = parse_span_markup(expected)
    assert format_matches(text, match_expression([expression], text, language)) == [expected]
    assert search_text(expression, text, language) == []


@pytest.mark.slow
def test_lookup_of_distant_verb_needs_every_word():
    result = match_expression(["tagliare la corda"], "Ho tagliato la torta.", "it")
    assert result is MatchFailure.NOT_FOUND


@pytest.mark.slow
def test_contraction_and_traditional_character_are_not_variations():
    for language, expression, text in (
        ("de", "ins Gras beißen", "Niemand will in das Gras beißen."),
        ("fr", "à cause de", "Il part à cause d'elle."),
        ("zh", "画蛇添足", "這是畫蛇添足。"),
    ):
        assert [match.match_type for match in search_text(expression, text, language)] == ["exact"]


@pytest.mark.slow
def test_search_prefers_reflexive_to_expression_with_preposition():
    matcher = ExpressionMatcher(["dar cuenta de", "darse cuenta"], "es")
    for text, expected in (
        ("Se dio cuenta de todo.", ["darse cuenta"]),
        ("Dio cuenta de todo.", ["dar cuenta de"]),
    ):
        assert [match.expression for match in matcher.find_matches(text)] == expected


@pytest.mark.slow
def test_search_of_lemmatized_corpus_accepts_verb_listed_last():
    matcher = ExpressionMatcher(["peso dare"], "it")
    (match,) = matcher.find_matches("Hanno dato peso", {6: ("dare", "V")})
    assert match.spans == ((6, 10), (11, 15))


def test_turkish_reports_missing_analyzer(monkeypatch):
    monkeypatch.setitem(sys.modules, "akana", None)
    turkish._load_analyzer.cache_clear()
    with pytest.raises(UserError, match="pip install akana"):
        turkish._load_analyzer()
