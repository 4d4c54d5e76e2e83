"""Tying one well's logs to another's. It needs no tops."""
