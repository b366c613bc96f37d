from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notes", "0003_moved_lines"),
    ]

    operations = [
        migrations.AddField(
            model_name="revision",
            name="summary",
            field=models.TextField(blank=True, help_text="What it did in the ledger."),
        ),
    ]
