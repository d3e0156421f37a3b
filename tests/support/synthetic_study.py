"""Studies of a generated table, with synthetic scores whose effects a test chooses."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import special

from idiomscope.analyses.checks import validate_study
from idiomscope.analyses.run import analyze_study
from idiomscope.analyses.study import Study
from idiomscope.corpora.sampling import hash_text
from idiomscope.models.kind import Model
from idiomscope.models.schemas import SCHEMAS_BY_SCOPE, build_word_score_schema
from idiomscope.rendering.study_figures import plot_study
from idiomscope.report.hypothesis_tests import load_tests
from idiomscope.settings import Figures, Statistics
from idiomscope.storage.frames import load_table
from idiomscope.storage.manifests import write_manifest
from idiomscope.storage.paths import PlotFiles, ScoreFiles, StudyFiles
from idiomscope.storage.tables import write_table
from tests.support.counts import count_expressions, load_text
from tests.support.workflow import LoadedCorpus

VERBS = "kick spill hit pull break bite cut raise lose make clear call hold draw burn turn"
NOUNS = "bucket beans roof leg ice dust corners hell ground waves air shots fort line oil tide"
FILLERS = "yesterday they often never would really quietly perhaps again soon we might"
MODELS = {
    "m": {"kind": "masked", "checkpoint": "none"},
    "g": {"kind": "causal", "checkpoint": "none"},
}


def generate_uses(
    seed=0, labels=("idiomatic", "literal"), expression_count=12, uses_per_expression=10
):
    """Return a corpus table: expressions of two to four words, in sentences of unequal length.

    The proportions of the labels differ between expressions.
    """
    rng = np.random.default_rng(seed)
    verbs = VERBS.split()
    nouns = NOUNS.split()
    rows = []
    for index in range(expression_count):
        middle_words = [[], ["the"], ["the", "old"]][index % 3]
        noun = nouns[(index + index // len(verbs)) % len(nouns)]
        expression = " ".join([verbs[index % len(verbs)], *middle_words, noun])
        tags = ["V", *["Art", "Adj"][: len(middle_words)], "N"]
        label_probabilities = rng.dirichlet(np.full(len(labels), 3.0))
        for _ in range(uses_per_expression):
            before = " ".join(rng.choice(FILLERS.split(), rng.integers(1, 7)))
            after = " ".join(rng.choice(FILLERS.split(), rng.integers(1, 7)))
            rows.append(
                {
                    "sentence": f"{before} [[{expression}]] {after} n{seed}x{len(rows)}.",
                    "expression": expression,
                    "label": labels[rng.choice(len(labels), p=label_probabilities)],
                    "pos": " ".join(tags),
                    "plausibility": round(rng.normal(), 3),
                    "genre": rng.choice(["blog", "news", "prose"]),
                }
            )
    return pd.DataFrame(rows)


def hash_to_normal(texts):
    """Return a standard normal value for each text, which depends on that text alone."""
    return special.ndtri(np.array([hash_text(text) / 2**64 for text in texts]))


def write_scores(directory, schema, frame):
    directory.mkdir(parents=True)
    files = ScoreFiles.from_directory(directory)
    write_table(files.scores, schema, pa.Table.from_pandas(frame, preserve_index=False))
    return files


class SyntheticStudy:
    """A study that has been validated and analyzed. `study[name]` loads one of its tables.

    Args:
        directory: Where the corpus, the scores and the study's subdirectory are written.
        rows: The corpus table, usually from `generate_uses`.
        effect_fn: `effect_fn(rows, model_name)` returns the bits that are added to the target words
            of each row. They are added to the model's declared word scores too.
        corpus: Additional settings of the corpus.
        models: Keys of `MODELS`, or a dictionary of each model's settings or `Model` instance.
        roles: Further score tables, by scope name, for every model that scores words.
        predictions: A function that returns a classifier's predictions for the `LoadedCorpus`.
        frequency_text: The sentences of the study's `frequency_corpus`, if it has one.
        settings: The study's settings. The default analysis is predictability.
    """

    def __init__(
        self,
        directory: Path,
        rows,
        effect_fn=lambda rows, model: 0,
        *,
        corpus=(),
        models=("m",),
        roles=(),
        predictions=None,
        frequency_text=None,
        **settings,
    ):
        self.directory = directory / "study"
        self.directory.mkdir(parents=True)
        self.rows = rows
        rows.to_csv(directory / "t.csv", index=False)
        self.corpus = LoadedCorpus(directory / "t.csv", **dict(corpus))
        if not isinstance(models, dict):
            models = {name: MODELS[name] for name in models}
        self.models = {
            name: model if isinstance(model, Model) else Model.model_validate(model)
            for name, model in models.items()
        }
        defaults = {"name": "s", "analysis": "predictability", "corpus": "c", "models": [*models]}
        counts = None
        if frequency_text:
            defaults["frequency_corpus"] = "text"
            text = load_text(directory / "text", frequency_text)
            counts = count_expressions(directory / "counts", self.corpus, text)
        self.study = Study.model_validate(defaults | settings)
        has_predictions = predictions is not None
        validate_study(self.study, self.corpus.files, self.models, has_predictions=has_predictions)
        scores = {
            name: self._write_model_scores(directory / name, name, effect_fn, dict(roles))
            for name in models
        }
        prediction_files = None
        if has_predictions:
            prediction_files = write_scores(
                directory / "labels", SCHEMAS_BY_SCOPE["labels"], predictions(self.corpus)
            )
        self.files = StudyFiles.from_directory(self.directory)
        self.metadata = analyze_study(
            self.files,
            self.study,
            Statistics(),
            self.corpus.files,
            self.models,
            scores,
            prediction_files,
            counts=counts,
        )
        self.words = pd.read_parquet(self.files.words)
        self.tests = load_tests(self.directory)

    def _write_model_scores(self, directory, name, effect_fn, tables_by_role):
        model = self.models[name]
        if "targets" not in model.scopes:
            return {}
        words = self._generate_word_scores(name, effect_fn)
        files = {"words": write_scores(directory / "words", build_word_score_schema(model), words)}
        for role, table in tables_by_role.items():
            files[role] = write_scores(directory / role, SCHEMAS_BY_SCOPE[role], table)
        return files

    def _generate_word_scores(self, model, effect_fn):
        """Return every word's scores. One word in 25 is unscored, and models differ in which."""
        words = self.corpus.words
        word_texts = words["sentence"].map(self.corpus.sentences["text"])
        word_keys = model + word_texts + words["start"].astype(str)
        row_texts = self.rows["sentence"].str.replace(r"\[\[|\]\]", "", regex=True)
        random_intercepts = hash_to_normal(self.rows.get("expression", row_texts))
        row_effects = pd.Series(effect_fn(self.rows, model) + random_intercepts, row_texts.index)
        word_effects = word_texts.map(row_effects.groupby(row_texts).first()) * words["is_target"]
        noise = hash_to_normal(word_keys)
        is_unscored = hash_to_normal("gap" + word_keys) > 1.75
        surprisal = pd.Series(np.abs(2.5 + noise + word_effects)).mask(is_unscored)
        declared_scores = {
            name: (word_effects + hash_to_normal(name + word_keys)).mask(is_unscored)
            for name in self.models[model].list_word_score_names()
        }
        return words[["sentence", "start", "end"]].assign(
            surprisal=surprisal,
            probability=2**-surprisal,
            rank1=pd.Series(noise < 0.2, dtype="boolean").mask(surprisal.isna()),
            pieces=1 + words["word"].astype(str).str.len() // 5,
            unscored=np.where(surprisal.isna(), "unknown to the model", None),
            **declared_scores,
        )

    def __getitem__(self, name):
        return load_table(self.directory, name)

    def get_hypothesis_test(self, **field_values):
        """Return the one test with these fields; by default, of surprisal and in no level."""
        field_values = {"measure": "surprisal", "level": None, "minus": None} | field_values
        (test,) = [
            test
            for test in self.tests
            if all(getattr(test, name) == value for name, value in field_values.items())
        ]
        return test

    def plot_figures(self, dpi=50):
        """Run the `plot` stage, and return the names of the figures."""
        table_files = [f"tables/{path.name}" for path in self.directory.glob("tables/*")]
        manifest = {"names": ["s"], "facts": self.metadata, "files": table_files}
        write_manifest(self.files.manifest_path, manifest)
        outputs = PlotFiles(manifest_path=self.directory / "plot.json")
        metadata = plot_study(outputs, self.study, Figures(dpi=dpi), self.files)
        return {figure["name"] for figure in metadata["figures"]}


def get_row(table, **column_values):
    """Return the one row of `table` that has these values, as a named tuple."""
    is_match = (table[list(column_values)] == pd.Series(column_values)).all(axis=1)
    (row,) = table[is_match].itertuples()
    return row
