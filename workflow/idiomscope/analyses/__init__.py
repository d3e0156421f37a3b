"""Analyses, each of which turns a study's scores into tables, tests, figures and report text."""
