"""What the rest of Usher may ask of a language: `protocol.Language`, and a file for each part.

The module of the same name in language/en says what each of a part's functions does.
"""
