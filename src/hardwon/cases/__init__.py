"""Cases: defects, their sightings, and whether one came back.

A case's timeline only grows, and its state follows from it. Start at `records.py`, then `timeline.py`.
"""
