"""The team server.

It runs the device's own functions on a working copy of a project's records, so each rule exists once. Start
at `app.py`, then `records/change.py`.
"""
