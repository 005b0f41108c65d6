"""Learning from past transcripts: what people typed, and the errors that attempts kept running into.

`reading.py` reads each transcript once, `source.py` makes a brief of what it found, and `likeliest.py` serves
where there is no model.
"""
