"""A study's `series`: each measure as a curve over ordered models, with a test of trend."""
