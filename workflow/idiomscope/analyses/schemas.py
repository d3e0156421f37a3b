"""The schemas of the two tables that every study stores: `words` and `tests`."""

import pyarrow as pa

from idiomscope.storage.tables import BOOL, FLOAT64, INT32, STRING, make_schema

# The column of `StudyData.words` that has each word's index in the corpus. It is not stored.
WORD_INDEX_COLUMN = "number"
TOP1_ACCURACY_MEASURE = "R1"  # the name of top-1 accuracy in the `measure` column of tests.csv

# In words.parquet, the models' declared word scores and then the user's columns follow these.
STUDY_WORDS_SCHEMA = make_schema(
    model=STRING,
    sentence_id=STRING,
    sentence=INT32,
    occurrence=INT32,
    expression=STRING,
    label=STRING,
    word=STRING,
    start=INT32,
    end=INT32,
    is_target=BOOL,
    surprisal=FLOAT64,
    probability=FLOAT64,
    rank=INT32,
    rank1=BOOL,
    pieces=INT32,
    windowed=BOOL,
    unscored=STRING,
    pos=STRING,
    word_class=STRING,
    frequency=FLOAT64,
    length=INT32,
    sentence_length=INT32,
    text=STRING,
    position=INT32,
    target_number=INT32,
    cited=STRING,
    match=STRING,
    p_idiomatic=FLOAT64,
    label_predicted=BOOL,
)
TESTS_SCHEMA = make_schema(
    model=STRING,
    family=STRING,
    comparison=STRING,
    group=STRING,
    against=STRING,
    subset=STRING,
    measure=STRING,
    test=STRING,
    n=pa.int64(),
    clusters=INT32,
    statistic=FLOAT64,
    df=FLOAT64,
    p=FLOAT64,
    p_adjusted=FLOAT64,
    effect_name=STRING,
    effect=FLOAT64,
    ci_low=FLOAT64,
    ci_high=FLOAT64,
    controls=STRING,
    note=STRING,
    level=STRING,
    against_level=STRING,
    unknown=STRING,
    confounded=STRING,
)
