"""A field's folder as a whole."""
