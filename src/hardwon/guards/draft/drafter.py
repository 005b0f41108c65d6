"""From a commit to at most three proved guards, or to the reason why there is none."""

from __future__ import annotations

from itertools import islice

from hardwon.core.errors import GuardError
from hardwon.core.guard import Guard
from hardwon.git.commits import Commit
from hardwon.guards.draft.compare import compare
from hardwon.guards.draft.files import role_of
from hardwon.guards.draft.gates import MAX_SIBLINGS, Fix
from hardwon.guards.draft.records import Candidate, Drafted, Edit
from hardwon.guards.draft.site_proof import prove_at_sites, ready, sites_of
from hardwon.guards.siblings import TreeSearch

_EDITS_TRIED = 3
_MAX_CANDIDATES = 3


def draft_guards(root: str, commit: Commit) -> Drafted:
    # Tests and examples follow a fix. They hold the mistake only when nothing else changed.
    files = [file for file in commit.files if role_of(file.path) == "source"]
    files = files or [file for file in commit.files if role_of(file.path) == "support"]
    comparisons = [compare(file.path, file.before, file.after) for file in files]
    broken = [file.path for file, each in zip(files, comparisons, strict=True) if each.broken]
    unread = (*commit.unread, *(f"Part of {path} was not looked at: it does not parse." for path in broken))
    fix = Fix.of(f"{commit.subject}\n{commit.body}", comparisons)
    ranked = fix.ranked()
    reasons = [reason for edit in ranked if (reason := fix.objection(edit))]
    with TreeSearch(root, commit.id) as search:
        for index, edit in enumerate([edit for edit in ranked if not fix.objection(edit)][:_EDITS_TRIED]):
            offer = _offer(commit, edit, search)
            if offer.candidates:
                missed = (
                    f"{path} was not searched for siblings: {why}." for path, why in search.unread.items()
                )
                return Drafted(offer.candidates, offer.recommended, None, (*unread, *missed))
            reasons.insert(index, offer.declined or "")
    return Drafted(
        declined=reasons[0] if reasons else _why_no_edit(commit, fix, bool(files), unread), unread=unread
    )


def _offer(commit: Commit, edit: Edit, search: TreeSearch) -> Drafted:
    candidates: list[Candidate] = []
    recommended = None
    reason = f"No pattern tells the code at {edit.path}:{edit.line} before the fix from the code after it."
    for form in edit.forms:
        if form.narrow and recommended is None and form is edit.forms[-1]:
            break
        try:
            guard = Guard(form.type, form.pattern, form.language)
            guard, sites = prove_at_sites(commit, guard, form.paths, [(edit.old, edit.new)])
        except GuardError:
            continue
        siblings = sites_of(islice(search.hits(ready(guard, form.paths), form.needles), MAX_SIBLINGS + 1))
        if len(siblings) > MAX_SIBLINGS:
            reason = (
                f"Code like that at {edit.path}:{edit.line} stands in more than {MAX_SIBLINGS} other places, "
                "so it is probably right elsewhere and a guard would be noise."
            )
            continue
        if recommended is None and not form.narrow:
            recommended = len(candidates)
        candidates.append(Candidate(guard, form.paths, edit.shape, edit.advice, sites, siblings))
    if recommended is None:
        return Drafted(declined=reason)
    return Drafted(tuple(candidates[:_MAX_CANDIDATES]), recommended)


def _why_no_edit(commit: Commit, fix: Fix, has_code: bool, unread: tuple[str, ...]) -> str:
    if unread and not fix.other:
        return "The commit changes no code that could be read."
    if not has_code:
        return "The commit changes no code: it only deletes or moves files, or edits prose or data."
    if not fix.other:
        return "The commit changes only comments, layout or imports."
    if not any(file.before for file in commit.files):
        return "The commit only adds files, so there is no mistake in it to learn from."
    return "The change has no shape that would be a mistake elsewhere too, such as a missing option or a wrong call."
