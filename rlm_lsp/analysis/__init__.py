"""The tools' one entry to the code's meaning: uses, calls, chains and value flow, as plain data."""
