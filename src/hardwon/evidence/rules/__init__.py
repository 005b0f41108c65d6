"""How often each rule was broken, before and after. One attempt counts once for a rule, however it was seen.

Start at `rows.py`. `conduct.py` joins receipts with replayed transcripts, `dating.py` finds when a rule was written,
and `verdicts.py` says what the numbers allow.
"""
