from django.http import HttpResponse
from django.shortcuts import render

from areas.text import one_line
from areas.web import PageRequest
from brain.notes.selectors import note_list
from brain.search.ranking import search


def search_page(request: PageRequest) -> HttpResponse:
    query, area = one_line(request.GET.get("q", ""), 2000), request.GET.get("area", "")
    results = search(request.caller, query, area=area, limit=20) if query else None
    if "HX-Request" in request.headers:
        notes: list[object] = list(note_list(request.caller).filter(title__icontains=query)[:4])
        hits = [hit for hit in (results.hits if results else []) if hit.item not in notes][:6]
        return render(
            request, "search/_instant.html", {"query": query, "notes": notes, "hits": hits}
        )
    return render(
        request, "search/results.html", {"query": query, "area": area, "results": results}
    )
