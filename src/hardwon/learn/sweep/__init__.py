"""The sweep: what keeps happening becomes one proposal.

It recounts everything, so running it twice proposes nothing new. Start at `run.py`.
"""
