"""A watched folder per area, for scanners and downloads. Its files are read and never touched."""

import hashlib
import os
import re
import stat
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db import connection
from django.utils import timezone

from areas.access import Caller, caller_for_user
from brain.common.errors import BrainError, Invalid
from brain.common.text import clean, one_line
from sources.causes import file_cause
from sources.departures import KeptOut
from sources.intake.files import batch_opened, file_add
from sources.models import ImportBatch, WatchedFile, WatchedFolder
from sources.services import writable_area

QUIET = timedelta(seconds=8)  # unchanged for this long, a file counts as written
PATIENCE = timedelta(minutes=10)  # after which a file that lacks its ending is taken as it is
_UNFINISHED = re.compile(r"^[.~]|(~|\.(part|partial|crdownload|download|tmp|temp|filepart))$", re.I)
_CLUTTER = ("thumbs.db", "desktop.ini")
# Formats that show whether they are whole: how they start, and what comes near their end.
_ENDINGS = {
    b"%PDF": b"%%EOF",
    b"\xff\xd8\xff": b"\xff\xd9",
    b"\x89PNG": b"IEND",
    b"PK\x03\x04": b"PK\x05\x06",
}


def folder_watch(caller: Caller, area: str, path: str) -> None:
    """An empty path stops the watching."""
    caller.require_owner()
    home, path = writable_area(caller, area), clean(path).strip()
    current = WatchedFolder.objects.filter(area=home)
    folder = Path(os.path.expanduser(path))
    if path:
        if not folder.is_absolute() or not os.path.isdir(folder):
            raise Invalid(f"{path} is not the full path of a folder on the brain's machine.")
        folder = folder.resolve()
        if folder.is_relative_to(settings.HOME.path) or settings.HOME.path.is_relative_to(folder):
            raise Invalid("That would take in the brain's own files. Choose another folder.")
    current.exclude(path=str(folder)).delete()
    if path and not current.exists():
        WatchedFolder.objects.create(area=home, path=str(folder), user=caller.user)


def scan_all() -> None:
    if not (folders := list(WatchedFolder.objects.select_related("area", "user"))):
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtext('watched folders'))")
        if not cursor.fetchone()[0]:  # the previous scan is still at work
            return
        try:
            for folder in folders:
                _scan_and_report(folder)
        finally:
            cursor.execute("SELECT pg_advisory_unlock(hashtext('watched folders'))")


def _scan_and_report(folder: WatchedFolder) -> None:
    row, trouble = WatchedFolder.objects.filter(id=folder.id), list[OSError | BrainError]()
    try:
        _scan(folder, trouble)
    except BrainError as error:
        trouble.append(error)
    if trouble:
        row.update(last_error=one_line(_in_words(trouble[0]), 1000))
    else:
        row.update(last_error="", last_success_at=timezone.now())


def _in_words(error: OSError | BrainError) -> str:
    if isinstance(error, OSError):
        return f"{error.filename}: {file_cause(error)}"
    return str(error)


def _scan(folder: WatchedFolder, trouble: list[OSError | BrainError]) -> None:
    present = {_key(path, facts): path for path, facts in _files(folder.path, trouble)}
    now = timezone.now()
    # If the clock was set back, the wait starts again.
    folder.files.filter(taken=False, seen_at__gt=now).update(seen_at=now)
    known = {each.key: each for each in folder.files.all()}
    if not trouble:  # a share that is gone for a moment has not lost its files
        folder.files.filter(key__in=known.keys() - present.keys()).delete()
    WatchedFile.objects.bulk_create(
        WatchedFile(folder=folder, key=key) for key in present if key not in known
    )
    quiet = now - QUIET
    ready = [
        known[k] for k in present if k in known and not known[k].taken and known[k].seen_at <= quiet
    ]
    caller = caller_for_user(folder.user, "watched folder")
    fresh = sum(not each.error for each in ready)
    with batch_opened(caller, folder.area.name, f"Files in {folder.path}", fresh) as batch:
        for file in ready:
            _take(caller, file, present[file.key], batch)


def _files(top: str, trouble: list[OSError | BrainError]) -> Iterator[tuple[Path, os.stat_result]]:
    """Links are not followed: they could lead anywhere on the machine."""
    for here, folders, names in os.walk(top, onerror=trouble.append):
        folders[:] = sorted(name for name in folders if not _UNFINISHED.search(name))
        for name in sorted(names):
            if not _UNFINISHED.search(name) and name.lower() not in _CLUTTER:
                try:
                    facts = (path := Path(here, name)).lstat()
                except FileNotFoundError:  # renamed just now
                    continue
                except OSError as error:
                    trouble.append(error)
                    continue
                if stat.S_ISREG(facts.st_mode) and facts.st_size:
                    yield path, facts


def _key(path: Path, facts: os.stat_result) -> str:
    return hashlib.sha256(os.fsencode(f"{path} {facts.st_size} {facts.st_mtime_ns}")).hexdigest()


def _take(caller: Caller, file: WatchedFile, path: Path, batch: ImportBatch | None) -> None:
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as stream:
            if _key(path, os.fstat(stream.fileno())) != file.key:
                return
            if not _is_whole(stream) and timezone.now() - file.seen_at < PATIENCE:
                return
            area = file.folder.area.name
            taken = file_add(caller, area, stream, filename=path.name, batch=batch, fetched=True)
        file.taken, file.error = True, " ".join(taken.refused[:5])
    except KeptOut:
        file.taken, file.kept_out, file.error = True, True, ""
    except Invalid as error:
        file.taken, file.error = True, str(error)
    except OSError as error:  # tried again at the next scan
        file.error = file_cause(error)
    file.name = one_line(str(path.relative_to(file.folder.path))) if file.error else ""
    file.save()


def _is_whole(stream: IO[bytes]) -> bool:
    head, size = stream.read(4), stream.seek(0, os.SEEK_END)
    stream.seek(max(size - 2048, 0))
    tail = stream.read()
    stream.seek(0)
    return all(end in tail for start, end in _ENDINGS.items() if head.startswith(start))
