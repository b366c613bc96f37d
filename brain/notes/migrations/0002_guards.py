from django.db import migrations

from areas.guards import append_only


class Migration(migrations.Migration):
    dependencies = [("notes", "0001_initial")]

    operations = [
        append_only("notes_revision"),
        append_only("notes_line", mutable=("current",)),
        append_only("notes_citation"),
    ]
