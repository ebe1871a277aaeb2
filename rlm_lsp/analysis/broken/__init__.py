"""What an edit broke. The entry is `find.find_broken`.

A use is broken if it worked in the older version of the program and does not work now. `past` gives that older version,
`losses` compares the declarations of each file, and `gone`, `calls`, `texts` and `routes` each judge one kind of use.
"""
