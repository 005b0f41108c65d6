"""Writing lessons and skills, and deciding on them.

What is written is only proposed, until a person's review covers that very version. Start at `authoring.py`,
then `decisions.py`.
"""
