from django.urls import path

from brain.journal import api, views

urlpatterns = [
    path("journal/", views.index, name="journal"),
    path("journal/week/", views.week, name="journal_week"),
    path("journal/<uuid:thread_id>/", views.thread, name="journal_thread"),
    path("journal/<uuid:thread_id>/distil/", views.distil, name="journal_distil"),
    path("journal/<uuid:thread_id>/delete/", views.delete, name="journal_delete"),
    path("api/journal/", api.Threads.as_view()),
    path("api/journal/<uuid:id>/distil/", api.Distil.as_view()),
]
