"""Every language with no folder of its own: Swift, Scala, Lua, Bash, Dart, Elixir, Zig, Haskell and HCL.

Definitions come from the outline, and names, members, calls and locals from the tree, by the tables in grammars.py.
Imports are not followed, so a name from another file is resolved only where one definition can be meant.
"""
