"""One module or package for each corpus format in `registry.FORMATS`."""
