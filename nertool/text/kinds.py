"""The kinds of character and of gap. Stored models' features depend on the characters' numbers."""

# Those from LOWER up make words.
SPACE, IGNORED, MARK, SYMBOL, LOWER, UPPER, DIGIT, HANGUL, HANJA, FOREIGN = range(1, 11)

# What stands before a character.
JOINED = 0
BLANK = 1
"""A space or two, or a line break that only wraps running prose."""
WIDE = 2
"""Three spaces or more, as between the columns of a list."""
NEWLINE = 3
"""A line break that may or may not part what it stands between. The network decides."""
PARTING = 4
"""A tab, a blank line, or a line break in a list. No entity crosses it."""
BREAK = 5
"""The start of a text."""
