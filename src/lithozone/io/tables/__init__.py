"""Tables of any format: cells, headings and units."""
