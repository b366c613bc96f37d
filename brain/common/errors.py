"""Refusals. Their messages are written for the person or agent who asked."""

import errno
from typing import Any

from django.db import InterfaceError, OperationalError

from brain.common.text import shortened

LONGEST = 8000  # characters


class BrainError(Exception):
    status = 400

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(shortened(message, LONGEST))  # it may repeat whatever was sent
        self.details = details


class Invalid(BrainError):
    pass


class Forbidden(BrainError):
    status = 403


class NotFound(BrainError):
    status = 404


class Conflict(BrainError):
    status = 409


class Throttled(BrainError):
    status = 429

    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message, retry_after=seconds)


class Unavailable(BrainError):
    status = 503


class DiskFull(BrainError):
    status = 507

    def __init__(self) -> None:
        super().__init__("The disk is full, so this was not stored. Free some space and try again.")


def explained(error: BaseException | None) -> BrainError | None:
    """A refusal as it is, or a fault of the machine in words. None for a bug."""
    if isinstance(error, BrainError):
        return error
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DiskFull()
    if isinstance(error, OperationalError | InterfaceError):
        if getattr(error.__cause__, "sqlstate", "") == "53100":
            return DiskFull()
        return Unavailable(
            "The database did not answer. Try again in a moment. If it lasts, run `brain doctor`."
        )
    return None
