"""Tests of lookup (`match_expression`) and search (`ExpressionMatcher`), on shared cases."""

import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from idiomscope.language.span_markup import parse_span_markup
from idiomscope.language.words import is_on_word_boundaries
from idiomscope.matching import MatchFailure, match_expression
from idiomscope.matching.matcher import ExpressionMatcher
from tests.matching.helpers import format_matches, parse_cases, search_text

# Language, expression, match type, and the sentence with its expected spans marked.
MATCHES = parse_cases("""
en | spill the beans | exact | Do not [[spill]] [[the]] [[beans]].
en | spill the beans | inflected | He [[spilt]] [[the]] [[beans]] on the table.
en | spill the beans | inflected+passive | [[The]] [[beans]] were finally [[spilled]].
en | spill the beans | inflected+interrupted | She was [[spilling]] all [[the]] [[beans]].
en | spill the beans | inflected+article | He [[spilled]] those [[beans]] too soon.
en | pull strings | inflected+reordered | The [[strings]] he [[pulled]] got me the job.
en | pull someone's leg | inflected | Stop [[pulling]] my poor brother's [[leg]]!
en | pull sb's leg | inflected | He [[pulled]] the girls' [[legs]].
en | pull [X] leg | inflected | I [[pulled]] her [[leg]].
en | hold your tongue | inflected | She [[held]] her [[tongue]].
en | take someone to task | inflected | We [[took]] the new mayor [[to]] [[task]].
en | take someone to task | inflected+passive | He was [[taken]] [[to]] [[task]].
en | bite the dust | inflected | Another one [[bit]] [[the]] [[dust]].
en | rank and file | exact | The [[rank]]-[[and]]-[[file]] members left.
en | over-egg the pudding | inflected | They [[over-egged]] [[the]] [[pudding]].
en | roll up one's sleeves | inflected+reordered | We [[rolled]] our [[sleeves]] [[up]].
en | give up | inflected+interrupted | She [[gave]] it [[up]] in May.
en | beside oneself | exact | I was [[beside]] [[myself]] with joy.
en | my bad | exact | Sorry, [[my]] [[bad]].
en | in the red | exact | The firm is [[in]] [[the]] [[red]] again.
en | not give a damn | exact | He does [[not]] [[give]] [[a]] [[damn]], he says.
en | not give a damn | inflected | He [[never]] [[gave]] [[a]] [[damn]].
en | not give a damn | exact | He [[doesn't]] [[give]] [[a]] [[damn]].
en | never say die | exact | Our motto is [[never]] [[say]] [[die]].
en | can't stand the heat | exact | If you [[cannot]] [[stand]] [[the]] [[heat]], go.
en | cannot stand the heat | exact | If you [[can't]] [[stand]] [[the]] [[heat]], go.
en | can't stand the heat | exact | If you [[can]] [[not]] [[stand]] [[the]] [[heat]], go.
en | not hold water | exact | The excuse [[cannot]] [[hold]] [[water]].
en | paper over the cracks | inflected | The board [[papered]] [[over]] [[the]] [[cracks]].
en | soldier on | inflected | The crew is [[soldiering]] [[on]].
en | ebb and flow | inflected | Support [[ebbed]] [[and]] [[flowed]].
en | hem and haw | inflected | The mayor [[hemmed]] [[and]] [[hawed]].
en | flesh out | inflected | The sequel [[fleshes]] [[out]] her past.
en | egg on | inflected+interrupted | The crowd [[egged]] them [[on]].
en | take french leave | inflected | The cook [[took]] [[French]] [[leave]].
en | greek to me | exact | The manual is [[Greek]] [[to]] [[me]].
en | plan b | exact | We need a [[Plan]] [[B]].
en | catch-22 | exact | Visas are a [[Catch-22]] here.
en | pay [pron] piper | inflected | They [[paid]] the [[piper]].
en | pay [] piper | inflected+article | They [[paid]] the [[piper]].
en | show [pron] ropes | inflected | We [[showed]] the intern the [[ropes]].
en | one-on-one | inflected | She holds weekly [[one-on-ones]].
en | face to face | inflected | We had three [[face]]-[[to]]-[[faces]].
en | nail-biter | inflected | Both finals were [[nailbiters]].
en | heat wave | exact | July brought a [[heatwave]].
en | run-of-the-mill | exact | It is a [[run]]–[[of]]–[[the]]–[[mill]] film.
en | bite the bullet | exact | We must [[bite]] [[the]] [[bullet]]² now.
en | with flying colors | exact | She passed [[with]] [[flying]] [[colours]].
en | throw in the sponge | inflected+reordered | The coach [[threw]] [[the]] [[sponge]] [[in]].
en | clean up one's act | inflected | The banks [[cleaned]] [[up]] their [[acts]].
en | fall on hard times | inflected | The mill [[fell]] [[upon]] [[hard]] [[times]].
ru | сесть в лужу | exact | Он боится [[се́сть]] [[в]] [[лу́жу]].
ru | валя́ть дурака́ | exact | Хватит [[валять]] [[дурака]].
ru | тёртый калач | exact | Он [[тертый]] [[калач]].
ar | ضرب المثل | exact | [[ضَرَبَ]] [[المَثَلَ]] لهم
he | יצא מהכלים | exact | הוא [[יָצָא]] [[מֵהַכֵּלִים]]
en | to spill the beans | inflected | She [[spilled]] [[the]] [[beans]].
en | to hit the roof | exact | He is about to [[hit]] [[the]] [[roof]].
en | to a T | exact | It suits her [[to]] [[a]] [[T]].
en | to die for | exact | The cake is [[to]] [[die]] [[for]].
en | Be someone's finest hour | exact | [[Be]] someone's [[finest]] [[hour]]
en | put the cat among pigeons | passive | [[The]] [[cat]] was [[put]] [[among]] [[pigeons]].
de | den Löffel abgeben | inflected+reordered | Er [[gibt]] [[den]] [[Löffel]] [[ab]].
de | den Löffel abgeben | inflected | Er hat [[den]] [[Löffel]] [[abgegeben]].
de | das Eis brechen | inflected+passive | Dann wurde [[das]] [[Eis]] [[gebrochen]].
de | das Eis brechen | inflected+interrupted | Er hat [[das]] [[Eis]] mit einer Axt [[gebrochen]].
de | ins Gras beißen | inflected+reordered+interrupted | Er [[biss]] heute [[ins]] [[Gras]].
de | jdm einen Bären aufbinden | inflected+reordered | Er [[band]] mir [[einen]] [[Bären]] [[auf]].
deu | baden gehen | inflected+reordered | Der Plan [[ging]] [[baden]].
no | gå i vasken | inflected | Planen [[gikk]] [[i]] [[vasken]].
hr | ići na živce | inflected | On je [[išao]] [[na]] [[živce]].
fr | perdre la tête | inflected+interrupted | Ils [[perdirent]] vite [[la]] [[tête]].
fr | se rendre compte | inflected | Nous [[nous]] sommes [[rendu]] [[compte]] de tout.
fr | prendre une décision | inflected+passive | [[Une]] [[décision]] sera [[prise]].
fr | pomme de terre | inflected | Il pèle des [[pommes]] [[de]] [[terre]].
es | darse cuenta | inflected | [[Se]] [[dio]] [[cuenta]].
es | darse cuenta | exact | Tardó en [[darse]] [[cuenta]].
es | darse cuenta | inflected | Tardamos en [[darnos]] [[cuenta]].
it | rendersi conto | inflected | [[Si]] [[rese]] [[conto]] di tutto.
pt | dar-se conta | inflected | Ela [[se]] [[deu]] [[conta]] disso.
pt | efeito especial | inflected | Os [[efeitos]] [[especiais]] são bons.
pt | nó cego | inflected | Deu dois [[nós]] [[cegos]].
tr | ışık tutmak | inflected | [[Işık]] [[tuttu]].
ja | 頭を抱える | exact | 彼は[[頭]][[を]][[抱]][[え]][[る]]。
ja | 頭を抱える | inflected | [[頭]][[を]][[抱]][[え]]た。
ja | 頭を抱える | inflected | [[頭]][[を]][[抱]][[え]]ている。
zh | 吃醋 | inflected | 他[[吃]]了[[醋]]。
uk | п'яте колесо | exact | Він як [[пʼяте]] [[колесо]].
fa | دست نمی\u200cزند | exact | او [[دست]] [[نمیزند]]
xx | kupiga chuku | exact | Anapenda [[kupiga]] [[chuku]] sana.
""")

NON_MATCHES = parse_cases("""
en | my bad | The traffic grew worse.
en | my foot! | They built a six-foot fence.
en | pull someone's leg | She pulled on her leggings.
en | in the works | They are interested in working abroad.
en | in the can | In summer, it can rain.
en | with a will | They will eat with us.
en | in the dock | He saw the dock in Hull.
en | have someone's number | A number of trains have stopped.
en | have a ball | The ball has gone flat.
en | drop the beans | She dropped her fork and ate the beans.
en | kick the bucket | He kicked the ball.
en | kick the bucket | He kicked the ball, and then he slowly walked over to the bucket.
en | in the red | He arrived in a red van.
en | to a T | They wanted to come, but didn't.
en | in the can | The men in the van can't see.
en | beside oneself | He stood beside the barn.
en | spill the beans | She spilled tea on the beans.
en | hit the roof | The roof hit him.
en | with a will | Those with a car will come.
en | have someone's number | We have a number of shops.
en | on the ball | She sewed it on a ball gown.
en | to a T | Drive to a T-junction.
en | nothing doing | They did nothing.
en | never fear | They don't fear the dark.
en | never say die | We do not say die here.
en | safe haven | The vault is safe had they locked it.
en | throw in the sponge | She threw the sponge in the sink.
en | go to your head | The finalists went head-to-head.
ja | 頭を抱える | 頭を抱きかかえる。
fr | se rendre compte | Il rend compte de sa mission.
fr | pomme de terre | La pomme est tombée de l'arbre à terre.
fr | faire la une | Il va faire une offre.
fr | marquer le pas | Ils ne marquent pas.
fr | coup de feu | Il lit la Coupe de feu.
fr | s'en sortir | Elle gagne en se sortant du piège.
es | darse cuenta | Dio cuenta del gasto.
de | den Löffel abgeben | Er gibt den Löffel seiner Tochter.
""")

# These are within the threshold of a lookup, but not within that of a search.
LOOKUP_ONLY_MATCHES = parse_cases("""
en | in the bag | It was [[in]] [[a]] [[bag]].
en | on the house | It fell [[on]] [[the]] [[House]] to act.
en | in the club | She left it [[in]] [[the]] [[club]] car park.
en | look at | Take a [[look]] [[at]] this.
fr | prendre en charge | La [[prise]] [[en]] [[charge]] est lente.
en | on board | She serves [[on]] the [[board]].
""")

LONG_MATCHES = parse_cases("""
en | let the cat out of the bag | Who [[let]] [[the]] [[cat]] [[out]] [[of]] [[the]] [[bag]] at the party?
de | ins Gras beißen | Er [[biss]] gestern nach langem Kampf endlich [[ins]] [[Gras]].
de | jemandem einen Bären aufbinden | Sie [[band]] mir [[einen]] [[Bären]] [[auf]].
de | das Eis brechen | Er hat [[das]] [[Eis]] auf dem Teich mit einer Axt [[gebrochen]].
fr | perdre la tête | Ils [[perdirent]] tout à fait [[la]] [[tête]].
""")  # noqa: E501


@pytest.mark.parametrize(("language", "expression", "match_type", "expected"), MATCHES)
def test_lookup_and_search_find_spans_and_variations(language, expression, match_type, expected):
    text, _ = parse_span_markup(expected)
    matches = match_expression([expression], text, language)
    assert format_matches(text, matches) == [expected]
    assert matches[0].match_type == match_type
    assert format_matches(text, search_text(expression, text, language)) == [expected]


@pytest.mark.parametrize(("language", "expression", "text"), NON_MATCHES)
def test_lookup_and_search_reject_non_matches(language, expression, text):
    assert match_expression([expression], text, language) is MatchFailure.NOT_FOUND
    assert search_text(expression, text, language) == []


@pytest.mark.parametrize(("language", "expression", "expected"), LOOKUP_ONLY_MATCHES)
def test_search_has_lower_threshold_than_lookup(language, expression, expected):
    text, _ = parse_span_markup(expected)
    assert format_matches(text, match_expression([expression], text, language)) == [expected]
    assert search_text(expression, text, language) == []


@pytest.mark.parametrize(("language", "expression", "expected"), LONG_MATCHES)
def test_match_expression_finds_long_matches(language, expression, expected):
    text, _ = parse_span_markup(expected)
    assert format_matches(text, match_expression([expression], text, language)) == [expected]


def test_match_expression_aligns_spans_to_citation_words():
    (match,) = match_expression(["to spill the beans"], "The beans were spilled.", "en")
    assert match.citation_words == ("the", "beans", "spill")
    assert match.citation_indices == (2, 3, 1)


@pytest.mark.slow
def test_match_expression_aligns_separated_particle_to_its_verb():
    (match,) = match_expression(["den Löffel abgeben"], "Er gab einen Löffel ab.", "de")
    assert match.citation_words == ("abgeben", "den", "Löffel", "abgeben")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("lay an egg", "Hens lay brown eggs and ducks lay white eggs."),
        ("a b c d e f", "a b c d e f " * 300),
        ("b c d e f g", "b c d e f g " * 300),
    ],
    ids=["equal costs", "too many candidates with an article", "too many candidates"],
)
def test_match_expression_reports_ambiguous_match(expression, text):
    assert match_expression([expression], text, "en") is MatchFailure.AMBIGUOUS


def test_lookup_and_search_find_each_repetition():
    text = "A gold mine is a gold mine."
    expected = [((2, 6), (7, 11)), ((17, 21), (22, 26))]
    assert [match.spans for match in match_expression(["gold mine"], text, "en")] == expected
    assert [match.spans for match in search_text("gold mine", text, "en")] == expected


def test_search_reports_expression_with_too_many_candidates():
    matcher = ExpressionMatcher(["pull strings", "in a nutshell"], "en")
    result = matcher.search_sentence("In a nutshell, " + "pull strings " * 400)
    assert result.skipped_expressions == ["pull strings"]
    assert [match.expression for match in result.matches] == ["in a nutshell"]


@pytest.mark.parametrize(
    ("expression", "text", "match_type"),
    [
        ("in the bag", "The keys are in my bag.", "article"),
        ("in the bag", "The keys are in the leather bag.", "interrupted"),
        ("on the cards", "Write it on the card.", "inflected"),
        ("on board", "Write it on a board.", "article"),
    ],
)
def test_search_adds_loose_matches_only_on_request(expression, text, match_type):
    assert search_text(expression, text, "en") == []
    (match,) = ExpressionMatcher([expression], "en", include_loose=True).find_matches(text)
    assert (match.match_type, match.is_loose) == (match_type, True)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("in the club", "She left it in the club car park."),
        ("in the bag", "She came in, and the bag fell."),
        ("on the house", "It fell on the House to act."),
        ("to a turn", "They want to turn back."),
        ("the man", "A man came."),
    ],
)
def test_loose_matches_exclude_words_of_other_phrases(expression, text):
    assert ExpressionMatcher([expression], "en", include_loose=True).find_matches(text) == []


def test_loose_match_does_not_displace_a_shorter_match():
    matcher = ExpressionMatcher(["pick up", "pick up the pieces"], "en", include_loose=True)
    matches = matcher.find_matches("She picked up a small piece of chalk.")
    is_loose_by_expression = {match.expression: match.is_loose for match in matches}
    assert is_loose_by_expression == {"pick up": False, "pick up the pieces": True}


def test_search_prefers_longer_of_nested_matches():
    matcher = ExpressionMatcher(["come up", "come up with", "in a nutshell"], "en")
    matches = matcher.find_matches("In a nutshell, she came up with it.")
    assert [match.expression for match in matches] == ["in a nutshell", "come up with"]


def test_search_keeps_nested_matches_on_request():
    matcher = ExpressionMatcher(["come up", "come up with"], "en", keep_nested=True)
    matches = matcher.find_matches("She came up with it.")
    assert [match.expression for match in matches] == ["come up", "come up with"]


def test_search_uses_corpus_lemmas():
    matcher = ExpressionMatcher(["kupiga chuku"], "xx")
    assert matcher.find_matches("Alipiga chuku") == []
    (match,) = matcher.find_matches("Alipiga chuku", {0: ("kupiga", "VERB")})
    assert match.match_type == "inflected"


def test_search_uses_corpus_tags():
    matcher = ExpressionMatcher(["face the music"], "en")
    text = "Sad faces the music made."
    assert matcher.find_matches(text, {4: ("face", "NOUN")}) == []
    assert len(matcher.find_matches(text, {4: ("face", "VERB")})) == 1


@pytest.mark.slow
def test_search_is_fast_on_long_line():
    matcher = ExpressionMatcher(["spill the beans", "on and on"], "en")
    start_time = time.process_time()
    matches = matcher.find_matches("They spill the beans on and on " * 3000)
    assert time.process_time() - start_time < 5
    assert sum(match.expression == "spill the beans" for match in matches) == 3000


VOCABULARY = (
    "the a beans spilled spill to his 's n't , - up not was se darse ab gibt 頭 を [X] sb é"
)
PHRASES = st.lists(st.sampled_from(VOCABULARY.split()), max_size=7).map(" ".join)


@pytest.mark.slow
@settings(max_examples=300, derandomize=True, deadline=None)
@given(PHRASES, PHRASES, st.sampled_from(["en", "de", "xx"]))
def test_match_spans_are_sorted_and_on_word_boundaries(expression, text, language):
    for sentence in (text, f"{text} {expression}", f"{expression} {text}"):
        matches = search_text(expression, sentence, language)
        lookup_result = match_expression([expression], sentence, language)
        if not isinstance(lookup_result, MatchFailure):
            matches += lookup_result
        for match in matches:
            assert all(is_on_word_boundaries(sentence, span) for span in match.spans)
            assert list(match.spans) == sorted(set(match.spans))
            assert len(match.citation_words) == len(match.citation_indices) == len(match.spans) > 0
