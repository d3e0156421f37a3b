"""Reading, searching and storing corpora, as uses of expressions with character offsets."""
