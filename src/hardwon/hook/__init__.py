"""The program that agents start at each event.

Whatever goes wrong in it, the agent goes on. It is a new process each time, so it imports little. Start at
`main.py`, then `respond.py`.
"""
