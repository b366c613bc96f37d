"""Refusals. Their messages are written for the person or agent who asked."""

from typing import Any


class BrainError(Exception):
    status = 400

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.details = details


class Invalid(BrainError):
    pass


class Forbidden(BrainError):
    status = 403


class NotFound(BrainError):
    status = 404


class Conflict(BrainError):
    status = 409
