from django.urls import path

from proposals import api, review_views, views

urlpatterns = [
    path("", views.home, name="home"),
    path("batches/<uuid:batch_id>/", views.batch_choice, name="batch_choice"),
    path("review/", views.queue, name="review"),
    path("review/<uuid:source_id>/", review_views.review_source, name="review_source"),
    path("review/operations/<uuid:operation_id>/", review_views.decide, name="decide"),
    path("api/operations/", api.Operations.as_view()),
    path("api/operations/<uuid:id>/", api.OneOperation.as_view()),
    path("api/operations/<uuid:id>/accept/", api.Accept.as_view()),
    path("api/operations/<uuid:id>/reject/", api.Reject.as_view()),
    path("api/operations/<uuid:id>/undo/", api.Undo.as_view()),
    path("api/operations/<uuid:id>/move/", api.MoveOperation.as_view()),
]
