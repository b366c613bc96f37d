import time
from typing import Any

from django.core.management import CommandError
from rich.console import Console
from rich.progress import Progress

from areas.commands import OwnerCommand
from brain.search.index import vectors, words
from brain.search.index.chunks import EMBED
from brain.search.index.reindexing import REINDEX, reindex_all
from brain.search.index.spaces import spaces_live
from brain.search.models import Chunk
from brain.search.status import search_state
from sources import jobs
from sources.jobs import broker
from sources.models import Job


class Command(OwnerCommand):
    help = "Rebuild the search index from the notes and sources. Search works meanwhile."

    def handle(self, *args: Any, **options: Any) -> None:
        jobs.background_retry(self.caller.areas)
        vectors.graphs_mend()
        words.words_prune()
        words.words_ask_again(spaces_live())
        reindex_all()
        if not broker.worker_running():  # else the worker's settings say which model it is
            vectors.catch_up()
        ours = Job.objects.filter(kind__in=(REINDEX, EMBED))
        with Progress(console=Console(stderr=True), transient=True) as progress:
            bar = progress.add_task("Indexing", total=None)
            while ours.filter(state__in=jobs.UNFINISHED).exists():
                if broker.worker_running() or not (jobs.run_next(REINDEX) or jobs.run_next(EMBED)):
                    time.sleep(0.5)
                total, state = Chunk.objects.count(), search_state(self.caller.areas)
                progress.update(bar, total=total, completed=total - state["unembedded_chunks"])
        if failed := ours.filter(state=Job.State.FAILED).first():
            raise CommandError(failed.error)
        self.stdout.write(f"Indexed {Chunk.objects.count()} passages.")
        if problem := search_state(self.caller.areas)["problem"]:
            self.stdout.write(f"Search by meaning is limited: {problem}.")
