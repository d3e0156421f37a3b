"""Tables prepared for display."""

import pandas as pd

from idiomscope.rendering.formatted_tables import format_tables


def test_format_tables_formats_cells_hides_empty_columns_and_keeps_raw_rows():
    table = pd.DataFrame(
        {"occurrence": [7, 8], "n": [115314.0, None], "p": [0.0001, 0.5], "empty": None}
    )
    plugin_captions = {
        "tables": {"selection": {"title": "Title", "from": "stored", "rows": "p < 1"}},
        "headers": {"n": "N"},
    }
    shared_captions = {"tables": {"selection": {"title": "unused"}}, "decimals": {"p": "p"}}
    (actual,) = format_tables({"stored": table}, [plugin_captions, shared_captions])
    assert (actual.title, actual.headers) == ("Title", ["N", "p"])
    assert actual.rows == [("115,314", "< 0.001"), ("", "0.500")]
    assert actual.raw_table["occurrence"].tolist() == [7, 8]
