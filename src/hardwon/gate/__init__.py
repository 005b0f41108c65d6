"""The one check that a person is deciding.

Whatever changes what is delivered, enforced or trusted passes it first. Start at `person.py`.
"""
