from contextlib import suppress
from typing import Any

from django.conf import settings

from areas.commands import OwnerCommand
from brain.search.model_files import ModelUnavailable, model_fetch, model_folder


class Command(OwnerCommand):
    help = "Download and convert the search models, unless that has been done."

    def handle(self, *args: Any, **options: Any) -> None:
        ready = self._fetch(settings.EMBEDDING_MODEL, "Keyword search only")
        if ready and settings.RERANKER_MODEL.lower() != "none":
            self._fetch(settings.RERANKER_MODEL, "Searching without the reranker")

    def _fetch(self, name: str, otherwise: str) -> bool:
        with suppress(ModelUnavailable):
            return bool(model_folder(name))
        try:
            model_fetch(name, insist=True, say=lambda text: self.stderr.write(text, style_func=str))
        except ModelUnavailable as error:
            self.stderr.write(f"{otherwise}: {error}.")
            return False
        self.stderr.write("The search model is ready.", style_func=str)
        return True
