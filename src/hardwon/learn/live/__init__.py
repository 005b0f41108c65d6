"""What a person teaches in the middle of an attempt becomes a proposal, or counts against what says so already.

Start at `offers.py`. Only the same words are taken for a repeat unasked: any other likeness is the agent's to judge.
"""
