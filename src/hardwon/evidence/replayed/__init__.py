"""Plays guards over past attempts, from their transcripts, with the functions that the hook uses. Nothing is executed.

Start at `playing.py`. `attempts.py` finds and reads the attempts, and `recording.py` keeps the outcomes for the report.
"""
