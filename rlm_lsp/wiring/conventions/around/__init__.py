"""What a framework runs before a handler, or on behalf of a call into one of its base classes."""
