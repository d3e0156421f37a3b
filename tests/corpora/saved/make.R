# Writes the files in this directory: Rscript make.R. It needs pandas and LibreOffice too.
d <- data.frame(
  id = c(1L, 2L, 3L, NA, 5L, 6L),
  sentence = c(
    "Zoë [[spilled]] all [[the beans]], “naïvely”; again.",
    '"Kick the bucket," she said.',
    "It was [[null]] and [[void]] in the NA office.",
    'He said "no" and [[broke the ice]].',
    "The beans were finally spilled.",
    NA
  ),
  expression = c("spill the beans", "kick the bucket", "null and void", NA, "spill the beans", "hit the roof"),
  label = c(1, 0, NA, 1, 0, 1),
  score = c(1.5, 2, NA, -0.25, 1.125, 3),
  checked = c(TRUE, FALSE, NA, TRUE, TRUE, FALSE)
)
write.csv(d, "r-write-csv.csv")
write.csv2(d, "r-write-csv2.csv", row.names = FALSE)
write.table(d, "r-write-table.txt")
write.table(d, "r-write-table.tsv", sep = "\t")
write.table(d, "r-unquoted.tsv", sep = "\t", quote = FALSE)
system("python -c \"import pandas; pandas.read_csv('r-write-csv.csv', index_col=0).to_csv('pandas.csv')\"")
for (kind in c("xlsx", "xls", "ods")) {
  system(paste("env -u LD_LIBRARY_PATH soffice --headless --infilter=CSV:44,34,76 --convert-to", kind, "pandas.csv"))
  file.rename(paste0("pandas.", kind), paste0("libreoffice.", kind))
}
