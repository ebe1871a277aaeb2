"""Java. A type is found by the package that its file declares, so no build file is read.

Records and Lombok's annotations add the members that the compiler would. What other annotation processors generate is
taken for a library's. The prelude also has the commonest generic types of Spring Data and Guava.
"""
