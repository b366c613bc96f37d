from django.urls import path

from sources import api, views

urlpatterns = [
    path("sources/", views.source_index, name="sources"),
    path("sources/new/", views.source_new, name="source_new"),
    path("sources/retry/", views.source_retry_failed, name="sources_retry"),
    path("sources/<uuid:source_id>/", views.source_page, name="source"),
    path("sources/<uuid:source_id>/original/", views.source_original, name="source_original"),
    path("sources/<uuid:source_id>/retry/", views.source_retry_one, name="source_retry"),
    path("sources/<uuid:source_id>/status/", views.source_status, name="source_status"),
    path("api/sources/", api.Sources.as_view()),
    path("api/sources/<uuid:id>/", api.OneSource.as_view()),
    path("api/sources/<uuid:id>/original/", api.SourceOriginal.as_view()),
    path("api/sources/<uuid:id>/retry/", api.SourceRetry.as_view()),
]
