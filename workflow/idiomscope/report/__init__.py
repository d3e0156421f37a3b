"""What a plug-in needs to describe its results: hooks, answers, sentences and number formats."""
