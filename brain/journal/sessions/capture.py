"""What an agent says about a session, and the pattern and complexity that follow from it."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

# In the order that settles a tie.
PATTERNS = {
    "new-feature": "🆕 New Feature",
    "bug-fix": "🐛 Bug Fix",
    "refactoring": "♻️ Refactoring",
    "documentation": "📝 Documentation",
    "configuration": "⚙️ Configuration",
    "testing": "✅ Testing",
    "mixed": "🔀 Mixed",
}
COMPLEXITIES = {"simple": "🟢 Simple", "moderate": "🟡 Moderate", "complex": "🔴 Complex"}

_WORDS = {
    "new-feature": r"implement(?:s|ed|ing|ation)?|add(?:s|ed|ing)?|creat(?:e[sd]?|ing)|new",
    "bug-fix": r"(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|debug(?:ged|ging)?|resolve[sd]?|regression",
    "refactoring": r"refactor\w*|restructur\w+|reorgani[sz]\w+|clean(?:ed)? ?up|simplif\w+",
    "documentation": r"docs?|document(?:s|ed|ing|ation)?|readme|docstrings?|changelog",
    "configuration": r"config(?:s|ur\w+)?|set ?up|settings",
    "testing": r"tests?|tested|testing|specs?|coverage",
}
_PATHS = {
    "documentation": r"\.(?:mdx?|rst|adoc)$|(?:^|/)docs?/",
    "configuration": r"\.(?:json|ya?ml|toml|ini|cfg|conf|env)$|config|dockerfile$|(?:^|/)\.\w+rc$",
    "testing": r"(?:^|[/._-])(?:tests?|specs?)[/._-]",
}


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Command(_Part):
    command: str
    description: str = ""
    output: str = ""
    timestamp: str = ""


class FileChange(_Part):
    path: str
    type: Literal["created", "modified", "deleted"]
    description: str = ""
    diff: str = ""


class Snippet(_Part):
    language: str
    code: str
    description: str = ""
    path: str = Field("", alias="filePath")


@dataclass
class Capture:
    summary: str
    at: datetime
    project: str = ""
    topic: str = ""
    directory: str = ""
    tags: list[str] = field(default_factory=list)
    commands: list[Command] = field(default_factory=list)
    changes: list[FileChange] = field(default_factory=list)
    snippets: list[Snippet] = field(default_factory=list)

    @property
    def key_changes(self) -> list[str]:
        return [each.description for each in self.changes if each.description.strip()][:3]


@dataclass
class Facts:
    """What is searched and counted, whether the note was captured here or imported."""

    summary: str
    at: datetime
    project: str
    topic: str
    tags: list[str]
    pattern: str
    complexity: str
    files: int
    commands: int


def facts_of(capture: Capture) -> Facts:
    files = len(capture.changes)
    said = (capture.summary, capture.at, capture.project, capture.topic, capture.tags)
    return Facts(*said, pattern_of(capture)[0], complexity_of(files), files, len(capture.commands))


def complexity_of(files: int) -> str:
    return "simple" if files < 3 else "moderate" if files < 8 else "complex"


def pattern_of(capture: Capture) -> tuple[str, float]:
    """With its confidence. Where nothing points anywhere, it is mixed."""
    scores = {name: _score(capture, name) for name in _WORDS}
    best, second = sorted(scores, key=lambda name: -scores[name])[:2]
    if not scores[best]:
        return "mixed", 0.1
    if scores[second] and scores[best] - scores[second] < 3:
        return "mixed", 0.6
    return best, min(scores[best] / 10, 1)


def _score(capture: Capture, name: str) -> int:
    said, tags = f"{capture.summary} {capture.topic}", " ".join(capture.tags).replace("_", " ")
    in_tags = "features?|new" if name == "new-feature" else _WORDS[name]
    files = _files(capture.changes, name)
    return (
        3 * bool(re.search(rf"(?i)\b(?:{_WORDS[name]})\b", said))
        + (4 if files >= 3 else 2 * bool(files))
        + 2 * bool(re.search(rf"(?i)\b(?:{in_tags})\b", tags))
    )


def _files(changes: list[FileChange], name: str) -> int:
    if name == "new-feature":
        return sum(each.type == "created" for each in changes)
    if name in _PATHS:
        count = sum(bool(re.search(_PATHS[name], each.path.lower())) for each in changes)
    else:
        count = sum(each.type == "deleted" for each in changes) * (name == "refactoring")
    return count * (2 * count > len(changes))  # a fix with its test is still a fix
