"""What every command shares: options, output and errors.

Start at `console.py`.
"""
