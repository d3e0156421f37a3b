"""Tables in the formats that a paper needs: LaTeX and Excel."""
