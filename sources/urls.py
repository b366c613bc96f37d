from django.urls import path

from sources import api
from sources.mailbox import views as automatic
from sources.views import adding, app, filing, listing, source

urlpatterns = [
    path("sources/", listing.source_index, name="sources"),
    path("sources/new/", adding.source_new, name="source_new"),
    path("sources/shared/", adding.source_shared, name="source_shared"),
    path("manifest.webmanifest", app.manifest, name="manifest"),
    path("sources/unfiled/", filing.unfiled, name="unfiled"),
    path("sources/rules/<uuid:rule_id>/remove/", filing.rule_remove, name="rule_remove"),
    path("sources/<uuid:source_id>/file/", filing.source_file_one, name="source_file"),
    path("sources/<uuid:source_id>/card/", source.source_card, name="source_card"),
    path(
        "sources/<uuid:source_id>/thumbnail.jpg", source.source_thumbnail, name="source_thumbnail"
    ),
    path("sources/retry/", listing.source_retry_failed, name="sources_retry"),
    path("sources/<uuid:source_id>/", source.source_page, name="source"),
    path("sources/<uuid:source_id>/original/", source.source_original, name="source_original"),
    path("sources/<uuid:source_id>/retry/", source.source_retry_one, name="source_retry"),
    path("sources/<uuid:source_id>/status/", source.source_status, name="source_status"),
    path("sources/<uuid:source_id>/password/", source.source_password, name="source_password"),
    path("sources/<uuid:source_id>/layout/", source.source_layout, name="source_layout"),
    path("sources/<uuid:source_id>/refile/", source.source_refile_one, name="source_refile"),
    path(
        "sources/<uuid:source_id>/pages/<uuid:reading_id>/<int:number>.jpg",
        source.source_picture,
        name="source_picture",
    ),
    path("sources/<uuid:source_id>/purge/", source.source_purge_one, name="source_purge"),
    path("api/sources/<uuid:id>/purge/", api.SourcePurge.as_view()),
    path("api/sources/<uuid:id>/refile/", api.SourceRefile.as_view()),
    path("sources/automatic/", automatic.overview, name="automatic"),
    path("sources/automatic/folders/", automatic.watch, name="watch"),
    path("sources/automatic/mail/new/", automatic.mailbox_form, name="mailbox_new"),
    path("sources/automatic/mail/<uuid:mailbox_id>/", automatic.mailbox_form, name="mailbox"),
    path(
        "sources/automatic/mail/<uuid:mailbox_id>/act/", automatic.mailbox_act, name="mailbox_act"
    ),
    path("api/sources/", api.Sources.as_view()),
    path("api/sources/<uuid:id>/", api.OneSource.as_view()),
    path("api/sources/<uuid:id>/original/", api.SourceOriginal.as_view()),
    path("api/sources/<uuid:id>/card/", api.SourceCard.as_view()),
    path("api/sources/<uuid:id>/retry/", api.SourceRetry.as_view()),
]
