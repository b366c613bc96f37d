"""Giving unfiled sources an area. A guess only suggests one; a person or their rule files."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import parseaddr
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from areas.access import Caller, caller_for_token, caller_for_user
from areas.models import Area, Scope
from brain.common.errors import Conflict, Invalid
from brain.language.names import name_key
from sources.intake.threads import mails_related
from sources.models import FilingRule, Mail, Source, State
from sources.refiling import source_refile
from sources.selectors import unfiled_list

LATEST = 20  # sources of one sender or party that decide where the next belongs


@dataclass(frozen=True)
class Suggestion:
    area: Area
    reason: str


@dataclass(frozen=True)
class Sender:
    key: str
    shown: str


def sender_of(source: Source) -> Sender | None:
    """A mail's address, since anyone can take a name. A paper has only the party on its card."""
    address = parseaddr(source.sender)[1].lower()
    if "@" in address:
        return Sender(address, address)
    if key := name_key(source.card.party):
        return Sender(key, source.card.party)
    return None


def suggestion_for(caller: Caller, source: Source) -> Suggestion | None:
    """Worked out when it is asked for, so that each source that is filed teaches the next."""
    areas = {area.id: area for area in caller.editable_areas}
    if len(areas) == 1:
        return Suggestion(caller.editable_areas[0], "your only area")
    if (rule := _rule_for(source)) and rule.area_id in areas:
        return Suggestion(rule.area, f"your rule for {rule.sender}")
    filed = Source.objects.filter(area__in=areas).exclude(state=State.PURGED)
    for related, reason in _relations(source, caller.editable_areas):
        if area_id := _commonest_area(filed.filter(related)):
            return Suggestion(areas[area_id], reason)
    if source.likely_area_id in areas:
        return Suggestion(areas[source.likely_area_id], "a guess from its content")
    return None


def _relations(source: Source, areas: list[Area]) -> list[tuple[Q, str]]:
    """The most telling first."""
    relations = []
    if mail := Mail.objects.filter(source=source).first():
        others = Mail.objects.filter(source__area__in=areas)
        in_thread = [each.source_id for each in mails_related(mail, source.title, others)]
        relations.append((Q(id__in=in_thread), "its thread is there"))
    if (sender := sender_of(source)) and "@" in sender.key:
        same = Q(sender__iexact=sender.key) | Q(sender__icontains=f"<{sender.key}>")
        relations.append((same, f"other mail from {sender.shown} is there"))
    if party := source.card.party:
        same = Q(card_party__iexact=party) | Q(card_party__istartswith=f"{party} ")
        relations.append((same, f"other sources of {party} are there"))
    return relations


def _commonest_area(sources: QuerySet[Source]) -> UUID | None:
    latest = sources.order_by("-added_at").values_list("area", flat=True)[:LATEST]
    return next((area for area, _ in Counter(latest).most_common(1)), None)


def _rule_for(source: Source) -> FilingRule | None:
    if not (sender := sender_of(source)):
        return None
    rules = FilingRule.objects.filter(user=source.area.holder_id, key=sender.key)
    return rules.select_related("area").first()


@transaction.atomic
def source_file(caller: Caller, source: Source, area: str, *, always: bool = False) -> Source:
    """With `always`, its sender gets a rule. Returns the source, or the area's own copy of it."""
    sender = sender_of(source)
    if always and not source.area.is_tray:
        raise Invalid("This source has an area already. A rule is made from an unfiled one.")
    if always and not sender:
        raise Invalid("This source has no sender to make a rule for. Give its card a party.")
    filed = source_refile(caller, source, area)
    if always and sender:
        values = {"area": filed.area, "sender": sender.shown}
        FilingRule.objects.update_or_create(user=caller.user, key=sender.key, defaults=values)
    return filed


def rules_apply(caller: Caller) -> int:
    """To those that wait already. Returns how many it filed."""
    count = 0
    for source in unfiled_list(caller).filter(card_is_due=False).order_by("added_at"):
        with suppress(Conflict):
            count += file_by_rule(source)
    return count


def file_by_rule(source: Source) -> bool:
    """Only into an area that whoever added it could have named."""
    holder = source.area.holder
    is_waiting = source.standalone and source.state in (State.UNFILED, State.STORED)
    if not (holder and holder.is_active and is_waiting and (rule := _rule_for(source))):
        return False
    if source.added_with:
        caller = replace(caller_for_token(source.added_with), scope=Scope.REVIEW)
    else:
        caller = caller_for_user(holder, "filing rule")
    if rule.area_id not in caller.editable:
        return False
    try:
        with transaction.atomic():
            if source_refile(caller, source, rule.area.name, in_bulk=True) == source:
                source.events.create(user=holder, field="rule", old="", new="")
    except Invalid:  # it is also attached to a mail, and goes with that
        return False
    return True
