"""What a name refers to, and what an expression holds. Nothing here names a language."""
