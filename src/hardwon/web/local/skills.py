"""Skills, from this device's shelves."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from hardwon.core.entry import Entry
from hardwon.core.errors import HardwonError, RefusedError, StoreError
from hardwon.core.lesson import Lesson
from hardwon.lessons.exchange import fluree, json_lines, rules_file
from hardwon.lessons.exchange.reimport import plan_drafts
from hardwon.lessons.skills import catalogue as skills
from hardwon.lessons.skills.catalogue import Skill
from hardwon.lessons.skills.writing import draft_skill, edit_skill
from hardwon.playbooks.profile.repo_map import build_now
from hardwon.store.repo_map import RepoMap
from hardwon.system import files
from hardwon.web.local.lessons import record_of, rooted, saved
from hardwon.web.local.place import Local
from hardwon.web.pages.lessons import Record, Saved
from hardwon.web.pages.skills import Planned, SkillData, SkillRow, Source


class Data(Local, SkillData):
    @property
    def reach_method(self) -> str:
        return skills.HOW_REACH_IS_COUNTED

    def skills(self) -> Sequence[SkillRow]:
        return self._with_reach(skills.all_skills(self.workspace))

    def retired(self) -> Sequence[Entry]:
        return skills.retired_skills(self.workspace)

    def skill(self, id: str) -> tuple[SkillRow, Record, str]:
        found = skills.find_skill(self.workspace, id)
        entry = found.entry
        record = Record(entry, entry.lesson) if found.is_generated else record_of(self.workspace, entry)
        return self._with_reach([found])[0], record, skills.page_of(self.workspace, found)

    def editable(self, id: str) -> Record:
        return record_of(self.workspace, self.workspace.find(id))

    def scopes(self) -> Sequence[str]:
        return list(self.workspace.index.summary["shelves"])

    def add(self, name: str, fields: Mapping[str, Any], scope: str) -> Saved:
        given = {key: value for key, value in rooted(self.workspace, fields).items() if value}
        return saved(draft_skill(self.workspace, self.actor, name, given, scope))

    def update(self, current: Lesson, fields: Mapping[str, Any]) -> Saved:
        return saved(edit_skill(self.workspace, current, rooted(self.workspace, fields, current)))

    def switch(self, id: str, on: bool) -> tuple[SkillRow, bool]:
        found = skills.find_skill(self.workspace, id)
        lesson = found.entry.lesson
        scope = None if found.is_generated else lesson.scope
        # By name: the id of a switch is gone once it is taken away.
        switched = skills.switch(self.workspace, self.actor, lesson.name or id, on, scope, lesson.workflow)
        return self._row(switched.skill), switched.changed

    def build_map(self) -> str:
        return build_now(self.workspace, self.actor).text

    def instruction_files(self) -> Sequence[str]:
        return list(self.workspace.index.meta("paths"))

    def plan(self, source: Source) -> Planned:
        return _planned(self._plan(source))

    def apply(self, source: Source, seen: str) -> Sequence[str]:
        plan = self._plan(source)
        if _planned(plan).stamp != seen:
            raise RefusedError(
                "That is no longer what the preview showed, so nothing was imported.", "Preview it again."
            )
        return json_lines.apply_import(self.workspace, plan)

    def _plan(self, source: Source) -> json_lines.ImportPlan:
        workspace = self.workspace
        workspace.shelf(source.scope)
        path = workspace.relative(source.path)
        text = source.text if source.text.strip() else self._read(path)
        if path.lower().endswith(".ttl"):
            return plan_drafts(workspace, self.actor, list(fluree.memories(path, text)), source.scope)
        if rules_file.is_rules_file(path):
            return plan_drafts(workspace, self.actor, list(rules_file.rules(path, text)), source.scope)
        return json_lines.plan_import(
            workspace, self.actor, list(json_lines.json_lines(path, text)), source.scope
        )

    def _read(self, path: str) -> str:
        root = self.workspace.layout.root
        file = os.path.realpath(os.path.join(root, path))
        if not file.startswith(os.path.join(root, "")) or not os.path.isfile(file):
            raise HardwonError(f"The repository has no file `{path}`.", "Check the path, or paste the text.")
        return files.read_text(file, rules_file.MAX_BYTES)

    def _with_reach(self, found: Sequence[Skill]) -> list[SkillRow]:
        """Skills are files, so a damaged ledger costs only their reach."""
        try:
            return [self._row(it) for it in skills.with_reach(self.workspace, found)]
        except StoreError as error:
            return [replace(self._row(it), uncounted=error.on_page) for it in found]

    def _row(self, skill: Skill) -> SkillRow:
        updated = skill.versions[-1].at if skill.versions else skill.entry.lesson.created
        if skill.is_generated:
            updated = RepoMap(self.workspace.layout).to_json()["built"]
        reach = skill.reached, skill.attempts
        return SkillRow(skill.entry, skill.state, updated, *reach, skill.is_switch, skill.is_generated)


def _planned(plan: json_lines.ImportPlan) -> Planned:
    changes = [("new", each) for each in plan.new] + [("revised", each) for each in plan.revised]
    return Planned(changes, plan.known, plan.redacted, plan.skipped)
