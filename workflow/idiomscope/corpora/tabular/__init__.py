"""Parsing delimited text and workbooks into typed columns, and joining tables."""
