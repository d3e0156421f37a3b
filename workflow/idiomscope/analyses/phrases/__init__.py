"""The phrase as a predictor: its total surprisal, and its frequency and PMI in a corpus of text.

counting.py is the `count` stage, which a study's `frequency_corpus` adds. scores.py gives the
values to the analyses as scores and controls, and text.py describes them in the report.
"""

TOTAL_SURPRISAL_SCORE = "total_surprisal"
PHRASE_FREQUENCY = "phrase_frequency"
PMI = "pmi"
# The scores that come from the `frequency_corpus`, by column, with their names in sentences. They
# are the same for every model, and for every use of an expression.
CORPUS_SCORE_NAMES = {PHRASE_FREQUENCY: "phrase frequency", PMI: "PMI"}

PSEUDOCOUNT = 0.5  # added to every count, so that a count of zero has a logarithm
SINGLE_WORD_REASON = "it is a single word"
