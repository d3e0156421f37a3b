"""Hypothesis tests, intervals and linear models, independent of any application domain.

A test that the data do not allow raises `InsufficientDataError`. Its message is reported to users,
so parameters such as `cluster_name` let the caller say what the observations and clusters are.
"""
