"""The default picker: evidence on each top, joined along an ordered chain."""
