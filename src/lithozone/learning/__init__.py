"""What the methods share: splits, neighbours, networks, settings and model files."""
