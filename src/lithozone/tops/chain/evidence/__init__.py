"""The sources of evidence on a top, a module each."""
