"""Tables of tops."""
