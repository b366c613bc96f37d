from django.apps import AppConfig


class NotesConfig(AppConfig):
    name = "brain.notes"

    def ready(self) -> None:
        from brain.notes.purging import citations_purge
        from sources import purging

        purging.with_purge.append(citations_purge)
