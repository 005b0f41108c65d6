"""The assessment: from the ledger's events to an outcome for each attempt and guard.

It is derived, and can be made again from the ledger. Start at `outcomes.py`, which has the rules and an example.

`assessment.py` runs a pass, whose steps are in `tally.py`: read each attempt's own events (`attempt_record.py`), trace
later sightings to the attempts that wrote the lines (`later_sightings.py`, `authorship.py`), decide the outcomes, and
store them (`assessment_store.py`).
"""
