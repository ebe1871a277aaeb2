"""PHP. A class or function is found by its full name, and composer.json's PSR-4 roots choose between copies.

Types come from declarations and from doc comments, with their templates. A name that is written in another case than
its declaration is not found, and what a library returns is unknown unless a container is asked for it by class.
"""
