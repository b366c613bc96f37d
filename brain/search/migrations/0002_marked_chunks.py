import django.contrib.postgres.indexes
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("areas", "0001_initial"),
        ("notes", "0003_moved_lines"),
        ("search", "0001_initial"),
        ("sources", "0003_formats_and_imports"),
    ]

    operations = [
        migrations.AlterField(
            model_name="chunk",
            name="section",
            field=models.SlugField(
                blank=True, help_text="In a source: quoted, signature or blank."
            ),
        ),
        migrations.AddIndex(
            model_name="chunk",
            index=django.contrib.postgres.indexes.HashIndex(
                condition=models.Q(("section", "signature")), fields=["text"], name="signatures"
            ),
        ),
    ]
