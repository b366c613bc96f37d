"""Giving an email its place: in a thread, or as a second copy of one that is here already."""

import uuid

from django.db.models import Q, QuerySet

from brain.common.text import fold
from sources.models import Mail, Reading
from sources.readers.letters import FORWARD_PREFIX, PREFIXES


def mail_place(reading: Reading, subject: str) -> Mail:
    """Replies may come before what they answer, and join two threads. Needs the area's lock."""
    source, meta = reading.source, reading.meta
    others = Mail.objects.filter(source__area=source.area)
    mail = Mail(
        source=source,
        message_id=meta["message_id"],
        references=meta["references"],
        topic=fold(PREFIXES.sub("", subject))[:200],
        sent_at=meta["sent_at"] or source.added_at,
        digest=meta["digest"],
    )
    related = mails_related(mail, subject, others)
    # The id alone is no proof: some programs repeat theirs, and anyone can forge one.
    twins = (
        m for m in related if m.message_id == mail.message_id != "" and m.digest == mail.digest
    )
    mail.copy_of_id = next((twin.copy_of_id or twin.source_id for twin in twins), None)
    thread_join(mail, related, others)
    mail.save(force_insert=True)
    return mail


def mails_related(mail: Mail, subject: str, others: QuerySet[Mail]) -> list[Mail]:
    """By their references. A reply that has none goes by its subject."""
    ids = [*mail.references, *filter(None, [mail.message_id])]
    related = list(others.filter(Q(message_id__in=ids) | Q(references__overlap=ids))) if ids else []
    replies = PREFIXES.match(subject) and not FORWARD_PREFIX.match(subject)
    if not related and not mail.references and mail.topic and replies:
        related = list(others.filter(topic=mail.topic).order_by("-sent_at")[:1])
    return related


def thread_join(mail: Mail, related: list[Mail], others: QuerySet[Mail]) -> None:
    """It does not save the mail."""
    mail.thread, *merged = {each.thread for each in related} or [uuid.uuid4()]
    if merged:
        others.filter(thread__in=merged).update(thread=mail.thread)
