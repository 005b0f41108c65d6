"""What a repository sends to its project.

The device and the server choose and redact by the same functions. Start at `send.py`.
"""
