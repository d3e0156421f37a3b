"""How results are stored: Parquet tables, manifests, digests, and the limits on input size."""
