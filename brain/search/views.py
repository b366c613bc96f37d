from django.http import HttpResponse
from django.shortcuts import render

from areas.text import one_line
from areas.web import PageRequest
from brain.search.ranking import search


def search_page(request: PageRequest) -> HttpResponse:
    query, area = one_line(request.GET.get("q", ""), 2000), request.GET.get("area", "")
    results = search(request.caller, query, area=area, limit=20) if query else None
    return render(
        request, "search/results.html", {"query": query, "area": area, "results": results}
    )
