"""Plans a rename, as plain data. `planning.py` is the way in, and names the steps."""
