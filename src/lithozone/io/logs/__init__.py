"""Log files, and their curves in our names and units."""
