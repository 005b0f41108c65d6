"""A project's receipts in the database, and its assessment.

The team's counts are the sum of its devices', except that a sighting or a hit in CI is traced, by its line's
hash, to the attempt that wrote the line on any device. If attempts on several wrote it, it is no one's. Where
no guard ran, only the reviews say which should have, so those outcomes count only once the guard is admitted
on the server.

What bounds a large installation is not intake:
- The assessment is one file a project, and grows with every attempt that is kept. Each pass copies and hashes
  all of it, so thousands of devices should be hundreds of projects, not one.
- Receipts are all in one table, so disk is the first cost.
- A project has one writer at a time, so that its positions become visible in order. More nodes raise its rate
  only up to that of one connection.
- Each node keeps, in its temporary folder, a working copy and the assessment of each project that it served
  in the last day.
"""
