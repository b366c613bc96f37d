from django.apps import AppConfig


class SourcesConfig(AppConfig):
    name = "sources"

    def ready(self) -> None:
        from sources import jobs, pipeline

        jobs.STAGES[jobs.READ] = jobs.Stage(pipeline.read_job, pipeline.report_to_source)
