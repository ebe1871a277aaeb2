"""Templates, which hold no code of ours but are rendered by it, include each other and call back into it."""
