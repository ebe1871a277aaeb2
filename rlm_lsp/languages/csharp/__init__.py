"""C#. A type is found by its namespace, its name and the number of its type parameters.

Global usings come from the project's sources and from the `Using` items of its project files. Every branch of an `#if`
is read. What a source generator writes is taken for a library's. The prelude also has the commonest generic types of
Entity Framework, Moq and FluentValidation.
"""
