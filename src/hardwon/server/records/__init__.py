"""A project's lessons, reviews and cases, as rows and as a working copy.

A change is committed whole or not at all. Start at `change.py`.

Every rule about lessons is written for files, so a node lays a project's records out in an empty git repository
in its temporary folder. That copy follows the workspace's revision number, and is dropped after a day unused.

A change holds the workspace's lock, across nodes, and then the copy's. When it ends, the files that differ are
checked against the caller's scopes and committed with their audit entries, or put back. A reader waits for a
change that is under way, but holds no lock afterwards, so a page can glimpse a later one. Packages and
`team pull` read the database alone.
"""
