from django.apps import AppConfig


class LedgerConfig(AppConfig):
    name = "brain.ledger"

    def ready(self) -> None:
        from brain.ledger.services import note_moved
        from brain.notes import moving

        moving.after_move.append(note_moved)
