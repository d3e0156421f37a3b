"""The HTML pages: each study's report, and the index of all studies."""
