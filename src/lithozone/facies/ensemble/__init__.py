"""The default classifier and its members."""
