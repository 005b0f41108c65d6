"""A device's side of a team server, and the formats that both sides share.

No lesson or receipt leaves a clone until a person turns sharing on. Until then the server gets what it is
asked, and hears what became of its own packages and runs. Delivery and guards work while it is down. Start at
`joining.py`.
"""
