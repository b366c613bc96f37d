from django.apps import AppConfig


class ProposalsConfig(AppConfig):
    name = "proposals"

    def ready(self) -> None:
        from brain.notes import moving
        from proposals import autonomy, extraction, following, opinions, services
        from proposals.purging import proposals_purge
        from sources import jobs, pipeline, purging, refiling

        jobs.STAGES[jobs.EXTRACT] = jobs.Stage(extraction.extract_job, pipeline.report_to_source)
        jobs.STAGES[opinions.CHECK] = jobs.Stage(opinions.check_job)
        services.after_proposal += [opinions.check_ask, autonomy.policy_apply]
        moving.after_move.append(following.note_moved)
        refiling.after_refiling.append(following.source_refiled)
        purging.with_purge.append(proposals_purge)
