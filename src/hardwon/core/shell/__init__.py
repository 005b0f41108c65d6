"""What a command line runs, names and writes, as far as its text tells.

Nothing is executed, and no input makes it fail. Start at `commands.py`.
"""
