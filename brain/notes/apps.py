from django.apps import AppConfig


class NotesConfig(AppConfig):
    name = "brain.notes"
