"""The commands that run some test files.

A runner that is given a name that it does not know often runs nothing and succeeds. So a command selects whole files,
classes or packages, and names single tests only where the language fixes their names.
"""
