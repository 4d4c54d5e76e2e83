"""The published classifiers."""
