from django.urls import path

from proposals import api, queue_views, review_views, settings_views, views

urlpatterns = [
    path("", views.home, name="home"),
    path("batches/<uuid:batch_id>/", views.batch_choice, name="batch_choice"),
    path("looks/", views.looks, name="looks"),
    path("settings/", settings_views.overview, name="settings"),
    path("settings/<str:area>/", settings_views.area_settings, name="area_settings"),
    path("review/", queue_views.queue, name="review"),
    path("review/bulk/", queue_views.bulk, name="bulk"),
    path("review/bulk/decide/", queue_views.bulk_decide, name="bulk_decide"),
    path("review/catch-up/", queue_views.catch_up, name="catch_up"),
    path("review/automatic/", queue_views.automatic, name="accepted_automatically"),
    path("review/<uuid:source_id>/decide/", review_views.decide_source, name="decide_source"),
    path("api/sources/<uuid:id>/accept/", api.AcceptSource.as_view()),
    path("api/sources/<uuid:id>/undo/", api.UndoSource.as_view()),
    path("api/sources/<uuid:id>/extract/", api.ExtractSource.as_view()),
    path("review/<uuid:source_id>/", review_views.review_source, name="review_source"),
    path("review/operations/<uuid:operation_id>/", review_views.decide, name="decide"),
    path("api/operations/", api.Operations.as_view()),
    path("api/operations/<uuid:id>/", api.OneOperation.as_view()),
    path("api/operations/<uuid:id>/accept/", api.Accept.as_view()),
    path("api/operations/<uuid:id>/reject/", api.Reject.as_view()),
    path("api/operations/<uuid:id>/undo/", api.Undo.as_view()),
    path("api/operations/<uuid:id>/move/", api.MoveOperation.as_view()),
]
