"""A state as one line of JSON, and back.

JSON has fewer kinds of values than Python. The start position settles what plain JSON means at
each place, and a value of any other class carries a tag. docs/saved-games.md describes the text.
"""
