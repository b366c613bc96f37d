from django.urls import path

from brain.notes import api, views

urlpatterns = [
    path("notes/", views.note_index, name="notes"),
    path("notes/new/", views.note_new, name="note_new"),
    path("notes/<str:area>/<str:name>/", views.note_page, name="note"),
    path("notes/<str:area>/<str:name>/edit/", views.note_form, name="note_edit"),
    path("notes/<str:area>/<str:name>/history/", views.note_history, name="note_history"),
    path("notes/<str:area>/<str:name>/links/", views.note_links_change, name="note_links"),
    path("notes/<str:area>/<str:name>/status/", views.note_status, name="note_status"),
    path("notes/<str:area>/<str:name>/move/", views.note_move_form, name="note_move"),
    path("notes/<str:area>/<str:name>/restore/", views.note_restore_one, name="note_restore"),
    path("notes/<str:area>/<str:name>/confirm/", views.note_confirm_one, name="note_confirm"),
    path("api/notes/<str:area>/<str:name>/move/", api.MoveNote.as_view()),
    path("api/notes/<str:area>/<str:name>/restore/", api.RestoreNote.as_view()),
    path("api/notes/<str:area>/<str:name>/confirm/", api.ConfirmNote.as_view()),
    path("api/notes/", api.Notes.as_view()),
    path("api/notes/<str:area>/<str:name>/", api.OneNote.as_view()),
]
