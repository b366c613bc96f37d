"""Operations as an extractor sends them. Claude and connected agents get this same schema."""

import datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from areas.text import clean

Text = Annotated[str, Field(max_length=20_000), AfterValidator(clean)]


def day(text: str) -> datetime.date | None:
    try:
        return datetime.datetime.fromisoformat(text.strip()).date() if text.strip() else None
    except ValueError:
        raise ValueError(f"“{text}” is not a date. Write it as YYYY-MM-DD") from None


# Text, because "date or nothing" would put an anyOf in the schema, which some clients reject.
Day = Annotated[str, AfterValidator(lambda text: str(day(text) or ""))]

# Per kind: the fields it needs, and those it may have as well.
_FIELDS = {
    "create_note": (("type", "title"), ()),
    "replace_section": (("section",), ("edits", "text", "replaces")),
    "add_link": (("target",), ()),
    "remove_link": (("target",), ()),
    "set_status": (("status",), ()),
}


class EditInput(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Text = Field(description='One Markdown line, such as "- Tiles chosen". "" removes.')
    replaces: list[Text] = Field(
        [], description="Ids of the lines it replaces. Omit to add a line."
    )
    passages: list[Text] = Field(
        [], description="Evidence for this line. Default: the operation's."
    )


class OperationInput(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: Literal["create_note", "replace_section", "add_link", "remove_link", "set_status"]
    note: Text = Field(description="The note's name, such as bathroom.")
    rationale: Text = Field(description="One sentence for the reviewer: why this change.")
    passages: list[Text] = Field(
        [], description="Evidence, copied exactly from the source. Needed unless each edit has it."
    )
    type: Text = Field("", description="create_note: one of the area's note types.")
    title: Text = Field("", description="create_note: the title.")
    section: Text = Field("", description="replace_section: the heading.")
    edits: list[EditInput] = Field(
        [], description="replace_section: lines to add, replace or remove."
    )
    text: Text = Field("", description="replace_section, instead of edits: the whole new section.")
    replaces: list[Text] = Field(
        [], description="With text: the ids of all the lines that it was written on."
    )
    target: Text = Field("", description="add_link, remove_link: a note's name or a source's id.")
    status: Literal["", "active", "archived"] = Field("", description="set_status: the new status.")

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        needed, optional = _FIELDS[self.kind]
        if lacking := [name for name in ("note", *needed) if not getattr(self, name).strip()]:
            raise ValueError(f"{self.kind} needs {' and '.join(lacking)}")
        every = dict.fromkeys(name for names in _FIELDS.values() for name in (*names[0], *names[1]))
        if extra := [n for n in every if getattr(self, n) and n not in (*needed, *optional)]:
            raise ValueError(f"{self.kind} takes no {' or '.join(extra)}; use a separate operation")
        if self.kind == "replace_section" and bool(self.edits) == bool(self.text.strip()):
            raise ValueError("replace_section needs either edits or text")
        if self.edits and self.replaces:
            raise ValueError("put replaces inside the edit that it belongs to")
        if any(not edit.text.strip() and not edit.replaces for edit in self.edits):
            raise ValueError("an edit needs text, or the ids of the lines to remove in replaces")
        return self
