from django.db import migrations

from areas.guards import append_only


class Migration(migrations.Migration):
    dependencies = [("proposals", "0001_initial")]

    operations = [
        append_only("proposals_proposal"),
        append_only(
            "proposals_operation",
            mutable=("note", "section", "target", "status", "implied", "revision_id", "declined"),
        ),
        append_only("proposals_decision"),
    ]
