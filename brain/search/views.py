from django.http import HttpResponse
from django.shortcuts import render

from areas.web import PageRequest
from brain.common.text import one_line
from brain.notes.selectors import note_list
from brain.search.api import SearchQuery
from brain.search.query.filters import KINDS, ROLES
from brain.search.query.ranking import search
from sources.selectors import sources_with_words, unfiled_list


def search_page(request: PageRequest) -> HttpResponse:
    query, area = one_line(request.GET.get("q", ""), 2000), request.GET.get("area", "")
    form = SearchQuery(data=request.GET)
    asked = form.validated_data if form.is_valid() else {"area": area}
    filters = {name: value for name, value in asked.items() if name not in ("q", "limit", "offset")}
    results = search(request.caller, query, limit=20, **filters) if query else None
    unfiled = sources_with_words(unfiled_list(request.caller), query)[:5] if query else []
    if "HX-Request" in request.headers:
        notes: list[object] = list(note_list(request.caller).filter(title__icontains=query)[:4])
        hits = [hit for hit in (results.hits if results else []) if hit.item not in notes][:6]
        context = {"query": query, "notes": notes, "hits": hits, "unfiled": unfiled}
        if results and results.weak and not (notes or unfiled):
            context["remark"] = results.absent or ("Only weak matches:" if hits else "")
        return render(request, "search/_instant.html", context)
    return render(
        request,
        "search/results.html",
        {
            "query": query,
            "area": area,
            "results": results,
            "unfiled": [] if area else unfiled,
            "kinds": KINDS,
            "roles": ROLES,
            "faults": form.errors if query else {},
        },
    )
