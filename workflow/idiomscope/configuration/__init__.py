"""Reading and validating a configuration."""
