"""What a Moodle worksheet knows and its download does not: groups, drafts and times."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from autograder.errors import Refusal
from autograder.lms.groups import GROUP, Membership, group_name
from autograder.lms.marks import moodle_column
from autograder.lms.sheet import Sheet
from autograder.lms.uploads import Attempt
from autograder.userfiles.spelling import could_be_same, plain

STATUS = "status statut estado estatus stato stav tila статус состояние ステータス 状态 상태"
# `Draft (not submitted)` is the one status that has brackets, in each translation that was read.
DRAFT = re.compile(r"(?:(?! - ).)*[(（].*|Reopened\b.*", re.DOTALL)
NOT_A_GROUP = ("Not a member of any group", "Member of more than one group")


class Worksheet:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.group = sheet, sheet.column(*GROUP.split())
        self.status = sheet.column(*STATUS.split())
        if self.status is None:
            with suppress(Refusal):
                after = moodle_column(sheet, None).index if self.group is None else self.group
                self.status = sheet.before(after)

    def groups(self) -> Membership:
        """Only an assignment that is handed in by groups has the column."""
        return [
            (
                line.person,
                "" if line[self.group].startswith(NOT_A_GROUP) else group_name(line[self.group]),
            )
            for line in self.sheet.lines
            if self.group is not None
        ]

    def complete(self, attempts: list[Attempt], groups: Collection[str]) -> None:
        """Give each attempt its time, and whether it is a draft. `groups` are in plain form."""
        lines, time = self.sheet.lines, self.sheet.column("lastmodifiedsubmission")
        by_key = {line.person.key: line for line in lines}
        by_group = {plain(line[self.group]): line for line in lines if line[self.group]}
        if {*groups, *by_group}.isdisjoint(plain(attempt.person.name) for attempt in attempts):
            self.sheet.require_participant({attempt.person.key for attempt in attempts})
        hidden = re.sub(r"\d", "", plain(lines[0][self.sheet.columns["lms"]]))
        for attempt in attempts:
            person, name = attempt.person, plain(attempt.person.name)
            if line := by_group.get(name):  # so its number is no participant's
                attempt.person = replace(person, key="", last="")
            elif line := by_key.get(person.key):
                if name == hidden:  # anonymous marking puts `Participant` in place of each name
                    attempt.person = replace(person, last="")
                elif line.person.name and not could_be_same(person.name, line.person.name):
                    line = None
            if line:
                attempt.time = line[time].strip("-")
                attempt.is_draft = bool(DRAFT.fullmatch(line[self.status]))
