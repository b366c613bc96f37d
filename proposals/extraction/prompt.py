"""What a model is told in order to extract. Claude and connected agents get the same."""

from pathlib import Path

from django.utils import timezone

from areas.access import Caller
from brain.ledger.household import household
from proposals import kinds
from proposals.bundle import Bundle
from proposals.extraction.invitations.briefing import invitations_text
from proposals.extraction.relevant import relevant_text
from proposals.models import Redo
from proposals.review.guidance import guidance_text
from proposals.tools import rendering
from sources.models import Source


def _instructions() -> str:
    """Each family of operations fills in its own part."""
    frame = Path(__file__).with_name("instructions.md").read_text(encoding="utf-8").strip()
    families = kinds.families()
    return frame.format(
        ledger_advice="\n".join(each.ledger_advice for each in families if each.ledger_advice),
        kinds="\n".join(each.instructions for each in families),
        examples="\n\n".join(each.example for each in families if each.example),
    )


INSTRUCTIONS = _instructions()


def assignment(caller: Caller, bundle: Bundle) -> str:
    """The part that differs per source. It comes last, so that the rest can be cached."""
    source = bundle.source
    if source.date:
        dated = f"The source is dated {source.date:%A %Y-%m-%d}."
    else:
        dated = "The source's own date is not known; look for it in its text."
    return "\n\n".join(
        filter(
            None,
            [
                rendering.source_page(bundle, 1),
                f"{dated} Today is {timezone.localdate()}.",
                _household(),
                relevant_text(caller, bundle),
                invitations_text(bundle),
                guidance_text(source.area),
                _again(source),
                f'Propose what this source changes, with brain_propose(source="{source.id}").',
            ],
        )
    )


def _household() -> str:
    """The ends of its accounts are enough to know them."""
    if not (me := household()):
        return ""
    known = [*me.names, *(f"the account that ends in {iban[-4:]}" for iban in me.ibans)]
    return f"The household is: {'; '.join(known)}. What it quotes or invoices is income."


def _again(source: Source) -> str:
    if not (redo := Redo.objects.filter(source=source).first()):
        return ""
    said = f" They say: {redo.instruction}" if redo.instruction else ""
    return (
        "The person asked for this source to be extracted again. Your proposal replaces its "
        f"pending changes, which you do not see. What they accepted from it stays.{said}"
    )
