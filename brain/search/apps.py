from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "brain.search"

    def ready(self) -> None:
        from brain.notes import changes
        from brain.search import indexing, reindexing, vectors
        from sources import jobs, pipeline, purging, refiling

        jobs.STAGES[indexing.EMBED] = jobs.Stage(vectors.embed_job)
        jobs.STAGES[reindexing.REINDEX] = jobs.Stage(reindexing.reindex_job)
        pipeline.after_reading.append(indexing.index_reading)
        refiling.after_refiling.append(indexing.source_refiled)
        changes.after_change.append(indexing.index_note)
        purging.with_purge.append(indexing.chunks_purge)
