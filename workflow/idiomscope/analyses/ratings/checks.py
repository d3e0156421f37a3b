"""The checks of a ratings study that run before any scoring."""

from collections.abc import Mapping

from idiomscope.analyses.ratings import Ratings
from idiomscope.errors import UserError
from idiomscope.models.kind import Model
from idiomscope.storage.paths import CorpusFiles
from idiomscope.storage.tables import read_table

MAX_RATINGS = 20


def verify(
    study: Ratings,
    corpus: CorpusFiles,
    has_predictions: bool,  # noqa: FBT001  (hooks are called positionally)
    models: Mapping[str, Model],
) -> None:
    """Raise `UserError` unless the corpus has values for 1 to `MAX_RATINGS` ratings."""
    ratings = read_table(corpus.ratings, ["rating", "value"]).drop_null()
    rating_count = len(ratings["rating"].unique())
    if rating_count == 0:
        raise UserError(
            f"Study `{study.name}` needs ratings, but no use in corpus `{study.corpus}` has one."
            " List the rating columns in the corpus's `ratings`."
        )
    if rating_count > MAX_RATINGS:
        raise UserError(
            f"Corpus `{study.corpus}` has {rating_count} `ratings`, but study `{study.name}`"
            f" accepts at most {MAX_RATINGS}. If each column is one rater, use their mean instead."
        )
