"""Storing a proposal, whichever extractor made it."""

import datetime
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db import transaction

from areas.access import Caller, area_lock
from areas.models import Area, Scope
from brain.common.clock import now_after
from brain.common.sql import rows
from brain.common.text import one_line
from proposals import extractors, kinds
from proposals.bundle import Bundle
from proposals.extraction.cards import CardInput, card_checked
from proposals.extraction.invitations.tying import operations_tie
from proposals.models import Claim, Operation, OperationStatus, Proposal, Redo, Run
from proposals.operations.building import Checked, operations_build
from proposals.operations.schema import OperationInput
from proposals.review.autonomy import policy_apply
from proposals.review.opinions import check_ask
from proposals.selectors import BANK_ROW, model_proposals, pending_in
from proposals.services import matching_ask, operations_supersede, source_settle
from sources.cards import card_store
from sources.jobs import EXTRACT
from sources.models import Describer, Job, Source


@dataclass(frozen=True)
class Extracted:
    """What every extractor returns."""

    extractor: str
    proposed_by: str
    operations: Sequence[OperationInput]
    summary: str = ""
    warning: str = ""
    run: Run | None = None
    source_date: datetime.date | None = None
    # By an operation's place, from 1: its note is a guess, and these are the next likeliest.
    guesses: Mapping[int, Sequence[str]] = field(default_factory=dict)
    card: CardInput | None = None

    @property
    def digest(self) -> str:
        sent = "\n".join(operation.model_dump_json() for operation in self.operations)
        return hashlib.sha256(f"{self.proposed_by}\n{sent}".encode()).hexdigest()


class Prepared:
    """Operations that are built before the area is locked, so that no reviewer waits for that."""

    def __init__(self, bundle: Bundle, extracted: Extracted) -> None:
        self.bundle, self.extracted = bundle, extracted
        self._build()

    def _build(self) -> None:
        self._grounds, sent = _grounds(self.bundle.source.area), self.extracted
        self._built = operations_build(
            self.bundle, sent.operations, sent.extractor, sent.source_date, sent.guesses
        )

    def up_to_date(self) -> list[Checked]:
        """Needs the area's lock."""
        if _grounds(self.bundle.source.area) != self._grounds:
            self._build()
        return self._built


def _grounds(area: Area) -> object:
    """It differs after anything that operations are built on has changed.

    Accepting a change as it was proposed is no such thing: they count on all that is pending.
    """
    return rows(
        """
        SELECT
            (SELECT ARRAY[count(*), max(written), count(*) FILTER (WHERE status = 'superseded')]
                FROM proposals_operation WHERE area_id = %(area)s),
            (SELECT max(decision.id) FROM proposals_decision decision
                JOIN proposals_operation own ON own.id = operation_id
                WHERE own.area_id = %(area)s AND verdict NOT IN ('accepted', 'automatic')),
            (SELECT max(written) FROM notes_revision WHERE proposed_by = ''),
            (SELECT max(id) FROM sources_sourceevent),
            (SELECT array_agg(source_id ORDER BY source_id) FROM proposals_redo)
        """,
        {"area": area.id},
    )


@transaction.atomic
def proposal_store(
    caller: Caller, bundle: Bundle, extracted: Extracted, prepared: Prepared | None = None
) -> Proposal:
    """Operations that fail a check are stored too. The reviewer sees them flagged."""
    source = bundle.source
    caller.require(Scope.PROPOSE, source.area)
    prepared = prepared or Prepared(bundle, extracted)
    area_lock(source.area)
    built = prepared.up_to_date()
    operations_tie(bundle, [each.operation for each in built], extracted.extractor)
    proposal = source.proposals.create(
        created_at=now_after(source.proposals.all()),
        extractor=extracted.extractor,
        proposed_by=extracted.proposed_by,
        run=extracted.run,
        token=caller.token,
        summary=one_line(extracted.summary, 1000),
        warning=extracted.warning,
        area=source.area,
        digest=extracted.digest,
    )
    if extracted.card:
        card_store(source, card_checked(bundle, extracted.card)[0], Describer.MODEL)
    redone = Redo.objects.filter(source=source).delete()[0]
    for each in built:
        each.operation.proposal = proposal
    Operation.objects.bulk_create(each.operation for each in built)
    if redone:
        operations_supersede(source.operations.exclude(proposal=proposal).exclude(BANK_ROW))
    if extracted.extractor not in extractors.provisional():
        Claim.objects.filter(source=source).delete()
        _supersede_provisional(source.area)
    open_jobs = source.jobs.filter(kind=EXTRACT, state__in=(Job.State.PENDING, Job.State.FAILED))
    open_jobs.update(state=Job.State.DONE)
    source_settle(source)
    if any(each.operation.fact for each in built):
        matching_ask(source.area)
    check_ask(proposal)
    policy_apply(proposal)
    return proposal


def _supersede_provisional(area: Area) -> None:
    provisional = pending_in(area).filter(proposal__extractor__in=extractors.provisional())
    outdone = provisional.filter(source__in=model_proposals().values("source"))
    created = pending_in(area).filter(kind__in=kinds.creating(), proposal__in=model_proposals())
    twins = provisional.filter(kind__in=kinds.creating(), note__in=created.values("note"))
    affected = list(Source.objects.filter(id__in=(outdone | twins).values("source")))
    twins.update(status=OperationStatus.SUPERSEDED)
    operations_supersede(outdone)
    for source in affected:
        source_settle(source)
