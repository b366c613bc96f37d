"""What the journal's tools do differently from the brain's own."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from brain.journal.entries import storable
from proposals.tools.toolkit import Tool

# The originals declare whole numbers as "number".
Whole = Annotated[int, Field(json_schema_extra={"type": "number"})]
Text = Annotated[str, AfterValidator(storable)]


class CamelTool(Tool):
    config = ConfigDict(extra="forbid", alias_generator=to_camel, allow_inf_nan=False)


class ExactTool(CamelTool):
    """Leaves text as it came. An argument that is not the content itself must be `Text`."""

    def tidy(self, text: str) -> str:
        return text


def as_json(reply: dict[str, Any]) -> str:
    """Half a surrogate pair can only be sent as an escape."""
    return json.dumps(reply, ensure_ascii=False).encode(errors="backslashreplace").decode()
