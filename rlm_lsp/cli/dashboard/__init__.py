"""A local page of token, hook and cost figures. It is drawn on the server, and has no scripts."""
