"""Passwords and tokens in configuration and in source: finding them by key and by value, and masking them."""
