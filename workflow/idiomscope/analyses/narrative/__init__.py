"""The report's sentences about the tests that several analyses share."""
