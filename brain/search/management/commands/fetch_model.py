from contextlib import suppress
from typing import Any

from areas.commands import OwnerCommand
from brain.search.model_files import ModelUnavailable, model_fetch, model_folder


class Command(OwnerCommand):
    help = "Download and convert the embedding model, unless that has been done."

    def handle(self, *args: Any, **options: Any) -> None:
        with suppress(ModelUnavailable):
            model_folder()
            return
        try:
            model_fetch(insist=True, say=lambda text: self.stderr.write(text, style_func=str))
            self.stderr.write("The search model is ready.", style_func=str)
        except ModelUnavailable as error:
            self.stderr.write(f"Keyword search only: {error}.")
