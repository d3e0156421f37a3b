"""Implementations of `runner.ForwardBackend`. architectures.py says which model uses which."""
