"""Wells on the map: neighbours, kriging and projection."""
