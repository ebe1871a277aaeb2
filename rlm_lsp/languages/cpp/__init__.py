"""C and C++. A name means what the file's includes declare, and a prototype stands for the body that it is linked to.

Nothing is preprocessed, so every arm of an `#if` counts, and a macro's body is read where it is written. Where several
bodies could be linked, each is only possible. A pointer is the same as what it points to.
"""
