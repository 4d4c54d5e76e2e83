"""A first look at the logs and labels."""
