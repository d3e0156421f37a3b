"""One `Step` class for each stage of the workflow. Each module matches a file in workflow/rules."""
