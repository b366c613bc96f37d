"""The data exports of ChatGPT and Claude, as conversations in the caller's own journal."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO
from uuid import NAMESPACE_OID, uuid5

from django.db import transaction
from django.utils import timezone

from areas.access import Caller
from areas.models import Scope
from brain.common.errors import Invalid
from brain.journal import entries
from brain.journal.importers import Report
from brain.journal.models import JournalEntry, Thread
from sources.readers.chats import exports
from sources.readers.chats.conversation import Conversation, Program
from sources.readers.contract import Unreadable

KIND = Thread.Kind.CONVERSATION
NO_EXPORT = (
    "It is no export of ChatGPT or Claude. Give the zip as you downloaded it, or the "
    "conversations.json in it."
)


@dataclass
class _Tally:
    """Of conversations, where a `Report` counts messages."""

    new: int = 0
    longer: int = 0
    known: int = 0
    unread: int = 0


def chats_import(caller: Caller, stream: IO[bytes], filename: str) -> str | None:
    """Returns what to tell the person. None if it is no export, with the stream at its start.

    A damaged export raises Invalid. The conversations in front of the damage are kept.
    """
    if not (program := exports.program_of(stream)):
        return None
    report, tally = Report(), _Tally()
    _import(caller, stream, program, filename, report, tally)
    if tally.unread and not (tally.new or tally.longer or tally.known):
        raise Invalid(report.problems[0])
    return f"{_sentence(tally)} {report.mask.notice}".strip()


def run(caller: Caller, path: Path, report: Report) -> None:
    """`path` may also be the folder that the zip was unpacked to."""
    files = [path]
    if path.is_dir():
        files = sorted(each for each in path.iterdir() if exports.FILE_NAME.fullmatch(each.name))
    for file in files:
        with report.reading(file):
            if not file.is_file():  # a pipe would block for ever
                raise Invalid("It is not a file.")
            with file.open("rb") as stream:
                if not (program := exports.program_of(stream)):
                    raise Invalid(NO_EXPORT)
                _import(caller, stream, program, str(file), report, _Tally())


def _import(
    caller: Caller, stream: IO[bytes], program: Program, name: str, report: Report, tally: _Tally
) -> None:
    caller.require(Scope.PROPOSE, entries.journal_area(caller))
    threads = _Threads(caller, program, report)
    try:
        for number, stored in enumerate(exports.stored_conversations(stream), 1):
            problems = len(report.problems)
            with report.reading(f"{name}, conversation {number}"):
                threads.add(_conversation(program, stored), tally)
            tally.unread += len(report.problems) - problems
    except Unreadable as error:
        so_far = f" Up to there, {_sentence(tally)}" if tally.new else ""
        raise Invalid(f"{error}{so_far}") from error


def _conversation(program: Program, stored: dict[str, object]) -> Conversation:
    try:
        return program.conversation(stored)
    except Unreadable as error:
        raise Invalid(str(error)) from error


class _Threads:
    """The caller's conversations. Titles repeat and change, so one is found again by its id."""

    def __init__(self, caller: Caller, program: Program, report: Report) -> None:
        self.caller, self.program, self.report = caller, program, report
        self.own = entries.threads_of(caller, KIND)
        named = list(self.own.values_list("former_name", "name"))
        self.names = dict(named)
        self.taken = {name for _, name in named}

    def add(self, conversation: Conversation, tally: _Tally) -> None:
        if not conversation.messages:
            return
        identity = self._identity(conversation)
        name = self.names.get(identity)
        new = self._new_entries(conversation, identity, name)
        if not new:
            tally.known += 1
        elif name:
            entries.entries_import(self.caller, KIND, name, new, new[-1].created_at)
            tally.longer += 1
        else:
            self._start(identity, self.report.mask(conversation.title), new)
            tally.new += 1
        self.report.count(len(conversation.messages), len(new))

    def _identity(self, conversation: Conversation) -> str:
        first = conversation.messages[0]
        given = conversation.id or f"{conversation.began} {first.id} {first.text}"
        return f"{self.program.kind}:{uuid5(NAMESPACE_OID, entries.storable(given))}"

    def _new_entries(
        self, conversation: Conversation, identity: str, name: str | None
    ) -> list[JournalEntry]:
        """Masking is the slow part, so it is spared what is there already."""
        known = set()
        if name:
            known = set(self.own.filter(name=name).values_list("entries__key", flat=True))
        new, previous, now = [], "", timezone.now()
        for message in conversation.messages:
            # A conversation that was branched off another repeats that one's ids.
            key = str(uuid5(NAMESPACE_OID, entries.storable(f"{identity} {message.id}")))
            if key not in known:
                entry = entries.entry_new(
                    JournalEntry.Kind.MESSAGE,
                    key,
                    self.report.mask(message.text),
                    created_at=message.at or now,
                    label=message.role,
                    link=previous,
                    tags=[self.program.kind],
                )
                new.append(entry)
            previous = key
        return new

    @transaction.atomic
    def _start(self, identity: str, title: str, messages: list[JournalEntry]) -> None:
        name, numbers = title, count(2)
        while name in self.taken:
            name = f"{title} ({next(numbers)})"
        entries.entries_import(self.caller, KIND, name, messages, messages[-1].created_at)
        self.own.filter(name=name).update(former_name=identity)
        self.names[identity] = name
        self.taken.add(name)


def _sentence(tally: _Tally) -> str:
    parts = [f"{tally.new} conversation{'' if tally.new == 1 else 's'} went into your journal"]
    if tally.longer:
        parts.append(f"{tally.longer} got new messages")
    if tally.known:
        parts.append(f"{tally.known} {'was' if tally.known == 1 else 'were'} there already")
    if tally.unread:
        parts.append(f"{tally.unread} could not be read")
    return "; ".join(parts) + "."
