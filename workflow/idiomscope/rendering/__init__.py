"""The plot, report and index stages, which present the results of studies."""
