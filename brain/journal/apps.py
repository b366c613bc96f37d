from django.apps import AppConfig


class JournalConfig(AppConfig):
    name = "brain.journal"

    def ready(self) -> None:
        from brain.journal import distilling, indexing
        from brain.search import items, ranking, reindexing
        from brain.search.models import Kind
        from sources import jobs, purging

        jobs.STAGES[indexing.JOURNAL] = jobs.Stage(indexing.index_job)
        items.LOADERS[Kind.JOURNAL] = indexing.entries_load
        ranking.before_search[Kind.JOURNAL] = indexing.catch_up
        reindexing.with_reindex.append(indexing.index_again)
        purging.with_purge.append(distilling.journal_purge)
