"""Signed packages of admitted lessons, as a device takes them.

A package is verified before it is parsed, and a refused one leaves the last in force. Start at `fetching.py`.

A staged package is installed by one rename when the next attempt starts; a subagent or a compaction does not
count. A clone has one installed package, so an attempt that is under way meets the new guards at once, and is
told what is new at its next prompt. An installed package that expires stays in force. One that expires while
staged is never installed.

The device applies the package's target to each agent. An attempt outside it is told nothing and meets no
guard, and does not stay on an earlier version. Search and `check` still have the lessons, unless the
repository is left out. Exports leave out a package that is aimed at some agents or workflows, or at other
channels.
"""
