"""Measuring inverted cubes at the wells, and suiting a classifier to them."""
