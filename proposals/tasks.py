from celery import shared_task


@shared_task
def catch_up() -> None:
    from proposals.extraction.describing import cards_catch_up

    cards_catch_up()
