"""Go.

A package is a folder, found through go.mod, go.work and their `replace` lines. Build constraints are not evaluated, so
a name that several of a package's files define for different platforms refers to them all.
"""
