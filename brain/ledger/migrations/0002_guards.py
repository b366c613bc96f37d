from django.db import migrations

from areas.guards import append_only


class Migration(migrations.Migration):
    dependencies = [("ledger", "0001_initial")]

    operations = [append_only("ledger_record"), append_only("ledger_budget")]
