"""What an attempt is told, and through which channel.

The hook and `preview` use the same functions, and what is left out has a reason. Start at `occasions.py`,
then `manifest.py`.
"""
