from django.apps import AppConfig


class ProposalsConfig(AppConfig):
    name = "proposals"

    def ready(self) -> None:
        from proposals import extraction
        from sources import jobs, pipeline

        jobs.STAGES[jobs.EXTRACT] = jobs.Stage(extraction.extract_job, pipeline.report_to_source)
