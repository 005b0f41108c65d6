"""What an agent did between a prompt and its stop.

An agent answers only for what its own calls wrote. Start at `state.py`.
"""
