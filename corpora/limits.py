"""The readers' limits, all far above real use. docs/exports.md states them."""

MB = 1_000_000

LINE_BYTES = 64 * MB
WHOLE_FILE_BYTES = 256 * MB  # for formats that cannot be streamed
MARKUP_BYTES = 32 * MB  # Markdown, HTML and subtitles
WORD_BYTES = 64 * MB  # of XML, which takes ten times that when parsed
HTML_DEPTH = 5_000
JSON_DEPTH = 100
CELL_LINES = 10_000  # in one quoted cell
SHEET_CELLS = 20_000_000  # in the rectangle that a worksheet spans

# Text shrinks 3 to 10 times. A file may grow to the larger of these two sizes when unpacked.
UNPACKED_BYTES = 100 * MB
UNPACKED_RATIO = 200
