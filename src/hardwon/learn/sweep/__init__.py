"""The sweep: what keeps happening becomes one proposal.

It recounts everything, so running it twice proposes nothing new. Start at `run.py`.

A proposal is an ordinary lesson and skill, tied by `source: sweep:KEY`, and is never rewritten. Its ids follow from
its content, so two clones write the same files or different ones, and git merges either. A decision adds
`sweep_count` or `sweep_head` to the front matter, so that other clones know the count at a rejection and the commit
at an approval. A line that was committed before the approval does not count towards a revision.
"""
