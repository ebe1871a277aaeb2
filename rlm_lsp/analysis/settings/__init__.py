"""A setting across its spellings: its default, where it can be set, and where it decides something."""
