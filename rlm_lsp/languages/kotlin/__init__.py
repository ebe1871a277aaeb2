"""Kotlin. It shares packages with Java, and each language sees the other's accessors under its own spelling.

Within a lambda that is passed to a library, `this` may be anything, so a bare name there is never ruled out as a
member. Operators other than `invoke` are not counted as uses of their functions. The prelude also has the commonest
generic types of coroutines and Spring Data.
"""
