"""Text processing: language codes, word tokenization, spans, lemmas and parts of speech."""
