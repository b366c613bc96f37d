"""The Add page, and what a phone shares with the installed app."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.files.base import ContentFile
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from areas.web import PageRequest
from brain import wiring
from brain.common.errors import BrainError, Forbidden, Invalid
from brain.common.text import clean
from brain.common.web import own_url
from sources.intake.files import Taken, batch_opened, file_add, photos_joined
from sources.intake.jotting import typed_add
from sources.models import ImportBatch
from sources.readers.contract import File
from sources.views.app import bookmarklet

_ADDRESS = re.compile(r"https?://\S+")


@dataclass
class Sent:
    """One form's worth."""

    area: str = ""
    text: str = ""
    title: str = ""  # of the text
    files: list[Any] = field(default_factory=list)
    caption: str = ""
    url: str = ""
    is_one_document: bool = False
    choice: str = ""


@dataclass
class Outcome:
    taken: list[Taken] = field(default_factory=list)
    in_journal: bool = False
    text_is_lost: bool = False  # unless the form is shown again


def source_new(request: PageRequest) -> HttpResponse:
    form = request.POST
    area = form.get("area", request.GET.get("area", ""))
    context = {"area": area, "form": form, "bookmarklet": bookmarklet(own_url(request))}
    if request.method != "POST":
        return render(request, "sources/new.html", context)
    sent = Sent(
        area=area,
        text=_typed(request, "text"),
        title=form.get("title", ""),
        files=[*request.FILES.getlist("files"), *request.FILES.getlist("photos")],
        caption=_typed(request, "caption"),
        url=form.get("url", ""),
        is_one_document="one_document" in form,
        choice=ImportBatch.Choice.KEEP if "search_only" in form else "",
    )
    return _add_and_go_on(request, sent, context)


@csrf_exempt
@login_not_required
def source_shared(request: PageRequest) -> HttpResponse:
    """The phone makes this request, and cannot send a token. The browser says who made it."""
    if not request.user.is_authenticated:
        if request.method == "POST":
            messages.warning(request, "Nothing was added. Sign in, and then share it again.")
        return redirect_to_login(reverse("source_new"))
    if request.method != "POST":
        return redirect("source_new")
    if not _is_from_no_other_site(request):
        raise Forbidden("Another website cannot add sources.")
    title, text, url = (_typed(request, name).strip() for name in ("title", "text", "url"))
    sent = Sent(files=request.FILES.getlist("files"))
    if sent.files:  # the title that comes with a file is only its name
        sent.caption = "\n".join(filter(None, [text, url]))
    else:
        # Android has no field for a link, and puts it in the text, after the page's title.
        addresses = _ADDRESS.findall(text)
        if not url and len(addresses) == 1 and text.endswith(addresses[0]):
            url = addresses[0]
        lines = [title if title not in text else "", text]
        sent.text = "\n".join(filter(None, [*lines, url if url not in text else ""]))
        sent.url = url if _ADDRESS.fullmatch(url) else ""
    form = {"text": sent.text, "caption": sent.caption}
    context = {"area": "", "form": form, "bookmarklet": bookmarklet(own_url(request))}
    return _add_and_go_on(request, sent, context)


def _is_from_no_other_site(request: PageRequest) -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site in ("none", "same-origin")
    origin = request.headers.get("Origin")
    return origin is None or urlsplit(origin).netloc == request.get_host()


def _typed(request: PageRequest, name: str) -> str:
    """A browser sends line ends as CRLF, which would hide that a text came by another route too."""
    return request.POST.get(name, "").replace("\r\n", "\n")


def _is_photo(upload: Any) -> bool:
    from sources.readers import image  # with Pillow, which the web server need not hold

    start = upload.read(32)
    upload.seek(0)
    return image.matches(File("", start))


def _add_and_go_on(request: PageRequest, sent: Sent, context: dict[str, Any]) -> HttpResponse:
    has_photos = any(map(_is_photo, sent.files))
    try:
        outcome = _add(request, sent)
    except BrainError as error:
        messages.error(request, str(error))
        return render(request, "sources/new.html", context, status=error.status)
    if outcome.text_is_lost or not (outcome.taken or outcome.in_journal):
        return render(request, "sources/new.html", context, status=400)
    if not outcome.taken:
        return redirect("journal")
    first, *others = outcome.taken
    were_several = len(sent.files) > 1 and not sent.is_one_document
    if others or were_several or first.added + first.duplicates > 1:
        return redirect("sources" if sent.area.strip() else "unfiled")
    assert first.first
    # Whoever has just taken a photo is waiting to review it.
    return redirect(first.first.get_absolute_url() + ("?onward" if has_photos else ""))


def _add(request: PageRequest, sent: Sent) -> Outcome:
    if not (sent.text.strip() or sent.files or sent.caption.strip()):
        raise Invalid("Choose a file or paste some text first.")
    photos = [upload for upload in sent.files if _is_photo(upload)]
    others = [upload for upload in sent.files if upload not in photos]
    if sent.is_one_document and len(photos) > 1:
        joined = photos_joined([File(each.name, each.read()) for each in photos])
        photos = [ContentFile(joined.data, joined.name)]
    outcome = Outcome()
    count = len(photos) + len(others) + bool(sent.text.strip())
    with batch_opened(request.caller, sent.area, "Uploaded files", count, sent.choice) as batch:
        if sent.text.strip():
            url = "" if sent.files else sent.url
            _text_add(
                request, outcome, sent.area, sent.text, title=sent.title, url=url, batch=batch
            )
        for upload in others:
            fields = {"url": sent.url, "caption": "" if photos else sent.caption}
            _file_add(request, outcome, sent.area, upload, batch=batch, **fields)
        for upload in photos:
            _file_add(request, outcome, sent.area, upload, caption=sent.caption, batch=batch)
        _caption_keep(request, outcome, sent, batch)
    if new := sum(taken.added for taken in outcome.taken):
        messages.success(request, f"Added {new} source{pluralize(new)}.")
    return outcome


def _caption_keep(
    request: PageRequest, outcome: Outcome, sent: Sent, batch: ImportBatch | None
) -> None:
    """As a note, if its file was here already: a source is never edited."""
    caption = clean(sent.caption).strip()
    sources = [each.first for each in outcome.taken if each.first]
    if not caption or caption in [each.caption for each in sources]:
        return
    if not sent.files:
        _text_add(request, outcome, sent.area, caption, batch=batch)
    elif sources:
        about = sources[-1]
        text = f"{caption}\n\nAbout {about.filename or about.own_title} (source {about.id})"
        _text_add(request, outcome, sent.area, text)
        messages.info(request, "Its new caption is kept as a note that names it.")


def _text_add(request: PageRequest, outcome: Outcome, area: str, text: str, **fields: Any) -> None:
    taken = Taken()
    try:
        taken.count(*typed_add(request.caller, area, text, **fields))
    except BrainError as error:
        messages.error(request, f"The text was not added. {error}")
        outcome.text_is_lost = True
    else:
        _note(request, outcome, "This text", taken)


def _file_add(
    request: PageRequest, outcome: Outcome, area: str, upload: Any, **fields: Any
) -> None:
    name = upload.name or ""
    try:
        if said := wiring.JOURNAL_IMPORT(request.caller, upload, name):
            messages.success(request, said)
            outcome.in_journal = True
            return
        taken = file_add(request.caller, area, upload, filename=name, **fields)
    except BrainError as error:
        messages.error(request, f"{name} was not added. {error}")
        return
    for problem in taken.refused:
        messages.error(request, f"In {name}, {problem}")
    _note(request, outcome, name, taken)


def _note(request: PageRequest, outcome: Outcome, name: str, taken: Taken) -> None:
    outcome.taken.append(taken)
    if taken.first and not taken.added:
        area = taken.first.area
        where = "among your unfiled sources" if area.is_tray else f"in {area.title}"
        messages.info(request, f"{name} is already {where}.")
