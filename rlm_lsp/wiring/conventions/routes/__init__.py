"""HTTP routes, and the clients that request them.

A module in `frameworks/` reads the routes that one file registers. `table` finds those files, `clients` tells what a
call requests, `patterns` matches the two, and `users` goes back from a route to its clients.
"""
