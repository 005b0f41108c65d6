"""From a commit to at most three proved guards, or to the reason why there is none."""

from __future__ import annotations

from collections.abc import Iterator

from hardwon.core.errors import GuardError
from hardwon.core.guard import Guard
from hardwon.core.secrets.records import refuse_real_secret
from hardwon.guards.active import Hit
from hardwon.guards.languages import language_of
from hardwon.guards.replay.hunks import hunks, region
from hardwon.guards.siblings import TreeSearch
from hardwon.learn.drafter.compare import compare
from hardwon.learn.drafter.files import role_of
from hardwon.learn.drafter.gates import MAX_OTHER, Fix, Usage
from hardwon.learn.drafter.records import Candidate, Comparison, Drafted, Edit, Form, Site
from hardwon.learn.drafter.site_proof import prove_at_sites, ready, sites_of
from hardwon.learn.drafter.syntax import LANGUAGES
from hardwon.system.git.commits import Commit, has_history

_TOO_LARGE = "The commit changes too much code to tell one mistake from the rest."
_EDITS_TRIED = 3
_MAX_CANDIDATES = 3
_TEST_HITS_PER_SIBLING = 3
_IN_VIEW = 3  # Lines, as in a diff.
_HISTORY = 50  # Commits. A younger repository has no habits to judge a fix by.


def draft_guards(root: str, commit: Commit) -> Drafted:
    # Tests and examples follow a fix. They hold the mistake only when nothing else changed.
    files = [file for file in commit.files if role_of(file.path) == "source"]
    files = files or [file for file in commit.files if role_of(file.path) == "support"]
    comparisons: list[Comparison] = []
    for file in files:
        comparisons.append(compare(file.path, file.before, file.after))
        if sum(each.other for each in comparisons) > MAX_OTHER:
            return Drafted(declined=_TOO_LARGE, unread=commit.unread)
    broken = [file.path for file, each in zip(files, comparisons, strict=True) if each.broken]
    unread = (*commit.unread, *(f"Part of {path} was not looked at: it does not parse." for path in broken))
    fix = Fix.of(f"{commit.subject}\n{commit.body}", comparisons)
    ranked = fix.ranked()
    reasons = [reason for edit in ranked if (reason := fix.objection(edit))]
    with TreeSearch(root, commit.id) as search:
        for index, edit in enumerate([edit for edit in ranked if not fix.objection(edit)][:_EDITS_TRIED]):
            offer = _offer(commit, fix, edit, search, has_history(root, commit, _HISTORY))
            if offer.candidates:
                missed = (
                    f"{path} was not searched for siblings: {why}." for path, why in search.unread.items()
                )
                return Drafted(offer.candidates, offer.recommended, None, (*unread, *missed))
            reasons.insert(index, offer.declined or "")
    return Drafted(
        declined=reasons[0]
        if reasons
        else _why_no_edit(commit, fix, bool(files), len(files) > len(broken), unread),
        unread=unread,
    )


def _offer(commit: Commit, fix: Fix, edit: Edit, search: TreeSearch, established: bool) -> Drafted:
    loosest = edit.forms[0]
    if established:
        texts = search.texts(ready(_guard(loosest), loosest.paths), [edit.target])
        if doubt := fix.doubt(edit, Usage.of(edit.target, (text for _, text in texts))):
            return Drafted(declined=doubt)
    candidates: list[Candidate] = []
    recommended = None
    limit = fix.sibling_limit(edit)
    reason = f"No pattern tells the code at {edit.path}:{edit.line} before the fix from the code after it."
    for form in edit.forms:
        if form.narrow and recommended is None and form is edit.forms[-1]:
            continue
        try:
            guard, sites = prove_at_sites(commit, _guard(form), form.paths, [(edit.old, edit.new)])
        except GuardError:
            continue
        try:
            refuse_real_secret(guard)
        except GuardError:
            reason = f"The code at {edit.path}:{edit.line} holds what looks like a secret, which a guard would store."
            continue
        # A tighter form fires only in files where a looser one did.
        among = {site.path for site in candidates[-1].siblings} if candidates else None
        siblings = _siblings(
            search.hits(ready(guard, form.paths), form.needles, among), limit, role_of(edit.path)
        )
        if siblings is None:
            reason = (
                f"Code like that at {edit.path}:{edit.line} stands in more than {limit} other places, "
                "so it is probably right elsewhere and a guard would be noise."
            )
            continue
        if established and recommended is None and (left := _left_beside(commit, sites, siblings)):
            reason = (
                f"The commit leaves the same code at {left.path}:{left.line}, right beside the fix, "
                "so its author saw no mistake there."
            )
            continue
        if recommended is None and not form.narrow:
            recommended = len(candidates)
        candidates.append(Candidate(guard, form.paths, edit.shape, edit.advice, sites, siblings))
    if recommended is None:
        return Drafted(declined=reason)
    return Drafted(tuple(candidates[:_MAX_CANDIDATES]), recommended)


def _left_beside(commit: Commit, sites: tuple[Site, ...], siblings: tuple[Site, ...]) -> Site | None:
    for file in commit.files:
        here = [sibling for sibling in siblings if sibling.path == file.path]
        changes = hunks(file.before.split("\n"), file.after.split("\n")) if here else []
        for site in (site for site in sites if site.path == file.path):
            _, _, first, last = region(changes, site.line - 1, site.line)
            for sibling in here:
                if first - _IN_VIEW < sibling.line <= last + _IN_VIEW:
                    return sibling
    return None


def _guard(form: Form) -> Guard:
    return Guard("ast", form.pattern, form.language)


def _siblings(hits: Iterator[Hit], limit: int, role: str) -> tuple[Site, ...] | None:
    """None past the limit. A hit in a test counts for less, unless the fix was in one."""
    found, weight = [], 0
    for hit in hits:
        found.append(hit)
        weight += _TEST_HITS_PER_SIBLING if role_of(hit.path) in ("source", role) else 1
        if weight > limit * _TEST_HITS_PER_SIBLING:
            return None
    return sites_of(found)


def _why_no_edit(commit: Commit, fix: Fix, has_code: bool, readable: bool, unread: tuple[str, ...]) -> str:
    if unread and not readable:
        return "The commit changes no code that could be read."
    if not has_code:
        return "The commit changes no code: it only deletes or moves files, or edits prose or data."
    if not any(language_of(file.path) in LANGUAGES for file in commit.files):
        return "The built-in drafter reads only Python, JavaScript, TypeScript and Go."
    if not fix.other:
        return "The commit changes only comments, layout or imports."
    if not any(file.before for file in commit.files):
        return "The commit only adds files, so there is no mistake in it to learn from."
    return "The change has no shape that would be a mistake elsewhere too, such as a missing option or a wrong call."
