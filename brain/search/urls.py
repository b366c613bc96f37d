from django.urls import path

from brain.search import api, views

urlpatterns = [
    path("search/", views.search_page, name="search"),
    path("api/search/", api.Search.as_view()),
    path("api/status/", api.Status.as_view()),
]
