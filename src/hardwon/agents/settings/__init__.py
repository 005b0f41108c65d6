"""Our entries in the clients' settings, and the commit hook.

Whatever else a settings file says stays as its owner wrote it. Start at `install.py`.
"""
