"""Limits on input, each well above real use. Past one, a file is refused before the work that it would cause."""

FILE_BYTES = 1_000_000_000
WORKBOOK_CELLS = 50_000_000
CURVES = 5_000
SAMPLES = 10_000_000  # in one run, counted as if its gaps were sampled too
SHALLOWEST, DEEPEST = -1_000.0, 20_000.0  # metres; the longest holes are about 15 km
LOWEST_DATUM, HIGHEST_DATUM = -450.0, 5_500.0  # metres: the Dead Sea's shore, and the highest rigs
TOP_NAMES = 2_000
TITLE_ROWS = 200  # above a table's header
