"""How much a file may hold. Each is well above real use, and is stated in docs/importing.md."""

MB = 1_000_000

FILE_BYTES = 200 * MB
UNPACKED_BYTES = 200 * MB
ROWS = 500_000
ROWS_WITH_BLANKS = 1_100_000  # a spreadsheet may save all 1,048,576 of its rows
COLUMNS = 2_000
CELL_CHARACTERS = 1_000_000
LINE_CHARACTERS = 5_000_000
JSON_DEPTH = 64
JSON_VALUES = 10_000_000
