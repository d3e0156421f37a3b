"""The schemas of the tables under results/scores/, one for each scope."""

import pyarrow as pa

from idiomscope.models.kind import Model
from idiomscope.models.scopes import Scope
from idiomscope.plugins import PluginError
from idiomscope.storage.tables import BOOL, FLOAT64, INT32, STRING, make_schema

# The columns of `WORD_SCORES_SCHEMA` that identify a word. A scorer does not return them.
WORD_KEY_COLUMNS = ("sentence", "start", "end")
# A value of the column `unscored`.
UNKNOWN_WORD_REASON = "unknown to the model"

WORD_SCORES_SCHEMA = make_schema(
    sentence=INT32,
    start=INT32,
    end=INT32,
    surprisal=FLOAT64,  # in bits
    probability=FLOAT64,
    rank=INT32,  # the worst rank of any of its tokens, from 1
    rank1=BOOL,  # whether every token is the top-1 prediction
    pieces=INT32,  # the number of tokens
    piece_texts=pa.list_(STRING),
    guesses=pa.list_(STRING),  # the top-k predictions for its first token
    guess_probabilities=pa.list_(pa.float32()),
    windowed=BOOL,  # whether the context was truncated to the model's maximum length
    # probability = product(piece_probabilities) * end_probability / start_probability
    piece_probabilities=pa.list_(pa.float32()),
    start_probability=FLOAT64,  # causal models: that any word starts at this position
    end_probability=FLOAT64,  # causal models: that the word ends after its last token
    shared_by=INT32,  # words that share a token are scored together and split the surprisal evenly
    unscored=STRING,  # why the word has no score
)
EXPRESSION_SCORES_SCHEMA = make_schema(
    occurrence=INT32,
    hidden_surprisal=FLOAT64,
    cohesion=FLOAT64,
    entropy_fall=FLOAT64,
    shift=FLOAT64,
    state=pa.list_(pa.float32()),  # the features of the probe
)
LAYER_MEANS_SCHEMA = make_schema(occurrence=INT32, layer_mean=pa.list_(pa.float32()))
LAYER_STATES_SCHEMA = make_schema(
    occurrence=INT32,
    layer=INT32,  # 0 is the embeddings
    state=pa.list_(pa.float32()),  # the mean over the use's tokens, with no token masked
)
# The columns after `sentence` are those of `language.information_density.summarize_sequences`.
SENTENCE_SCORES_SCHEMA = make_schema(
    sentence=INT32,
    words=INT32,
    scored=INT32,
    total=FLOAT64,
    squares=FLOAT64,
    uid=FLOAT64,
    frequency=FLOAT64,
    pieces=FLOAT64,
)
PREDICTIONS_SCHEMA = make_schema(
    occurrence=INT32,
    p_idiomatic=FLOAT64,
    p_literal=FLOAT64,
    p_chance=FLOAT64,
    predicted=STRING,
    expression_seen=BOOL,  # whether the training data has this expression
    use_seen=BOOL,  # whether the training data has this very use
    answer=STRING,  # the model's raw output, if the prediction was parsed from one
)
SCHEMAS_BY_SCOPE = {
    "targets": WORD_SCORES_SCHEMA,
    "all": WORD_SCORES_SCHEMA,
    "expression": EXPRESSION_SCORES_SCHEMA,
    "layers": LAYER_MEANS_SCHEMA,
    "states": LAYER_STATES_SCHEMA,
    "reference": SENTENCE_SCORES_SCHEMA,
    "labels": PREDICTIONS_SCHEMA,
}


def build_word_score_schema(model: Model) -> pa.Schema:
    """Return `WORD_SCORES_SCHEMA`, followed by a float column for each of `model.word_scores`."""
    schema = WORD_SCORES_SCHEMA
    for name in model.list_word_score_names():
        if name in (*schema.names, *EXPRESSION_SCORES_SCHEMA.names, *PREDICTIONS_SCHEMA.names):
            raise PluginError(
                f"{type(model).__name__}.word_scores declares `{name}`, which is already a column"
                " of the scores. Choose another name."
            )
        schema = schema.append(pa.field(name, FLOAT64))
    return schema


def build_score_schema(model: Model, scope: Scope) -> pa.Schema:
    """Return the schema of the scores that `model` stores for `scope`."""
    schema = SCHEMAS_BY_SCOPE[scope.name]
    if schema is PREDICTIONS_SCHEMA:
        extra_fields = [(name, pa.list_(FLOAT64)) for name in model.prediction_array_columns]
        return pa.schema([*schema, *extra_fields])
    return build_word_score_schema(model) if schema is WORD_SCORES_SCHEMA else schema
