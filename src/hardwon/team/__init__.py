"""A device's side of a team server, and the formats that both sides share.

Nothing leaves a clone until a person turns sharing on, and everything works while the server is down. Start
at `joining.py`.
"""
