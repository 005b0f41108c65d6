"""The team server.

It runs the device's own functions on a working copy of a project's records, so each rule exists once. Start
at `app.py`, then `records/change.py`.

How a member admits a lesson:
1. `requests/entry_checks.py` finds the member from the cookie or token, and `requests/routing.py` the project.
2. The Inbox's route is the same as on a device. It declares the scope `review`, and opens a change.
3. The change lays the project's rows out as files, and the steps in `inbox/__init__.py` run on them.
4. `records/change_rights.py` checks that the member may write the files that differ, whichever action wrote them.
   `records/change.py` stores them as rows, with their entries in the audit log, in one transaction.
5. When a device or a page next asks, `packages/cutting.py` sees the difference and makes a new version of the
   project's package.
6. A device fetches the version that is due to it and verifies its signature (`team/packages/fetching.py`).
   `team pull` also writes the review into the work tree (`team/decisions.py`).

Routers, jobs, overrides and tables are listed by name. `tests/server/test_listed.py` fails if one is left out.
"""
