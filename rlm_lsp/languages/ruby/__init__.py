"""Ruby. A constant is found by its nesting and ancestors, and all the bodies that reopen a class are one class.

Ruby states no types, so a receiver is known only where it is `self`, a constant, or comes from `new`, a known method
or an Active Record query. Any other call is a possible use of the methods that its arguments and visibility allow.
"""
