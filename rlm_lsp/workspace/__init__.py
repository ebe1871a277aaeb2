"""Which files exist, what they hold right now, and the index over them."""
