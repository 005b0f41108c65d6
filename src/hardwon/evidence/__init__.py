"""What reached whom, and what each guard caught.

Only what was observed is counted, and unknown is a state with a reason. Start at `report.py`; `counting/`
makes its numbers.
"""
