"""Well names, heads, surveys and checkshots."""
