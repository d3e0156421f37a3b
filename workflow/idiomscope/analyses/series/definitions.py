"""The stored names of a series' results."""

TREND = "trend"  # the `comparison` of a test of trend, and the start of its `family`
PROPORTION_UNIT = "proportion"  # stored from 0 to 1, and displayed as a percentage
POINTS_TABLE = "series"
TRENDS_TABLE = "trends"
