"""The limits above which input is rejected. Each is well above the size of real corpora."""

# In one line, cell or sentence.
MAX_ROW_CHARACTERS = 100_000
# A table is read into memory whole.
MAX_TABLE_BYTES = 500 * 2**20
# In the rectangle from A1 to a worksheet's last value.
MAX_WORKSHEET_CELLS = 50_000_000
# In one member of a zip file of sentences. One VNC file has 8 MB.
MAX_ZIP_MEMBER_BYTES = 64 * 2**20
# Unpacked bytes for each byte of an archive, checked once COMPRESSION_CHECK_MIN_BYTES are unpacked.
MAX_COMPRESSION_RATIO = 200
COMPRESSION_CHECK_MIN_BYTES = 256 * 2**20
# The nesting of archives within archives.
MAX_ARCHIVE_DEPTH = 3
