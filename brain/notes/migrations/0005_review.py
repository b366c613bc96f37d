import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("areas", "0003_review"),
        ("notes", "0004_ledger"),
    ]

    operations = [
        migrations.AddField(
            model_name="note",
            name="automatic",
            field=models.PositiveIntegerField(default=0, help_text="Standing automatic revisions."),
        ),
        migrations.AddField(
            model_name="note",
            name="checked_at",
            field=models.DateTimeField(
                default=django.utils.timezone.now,
                help_text="When a person last wrote, approved or confirmed content.",
            ),
        ),
        migrations.AddField(
            model_name="note",
            name="confirmed_at",
            field=models.DateTimeField(blank=True, help_text="The last “still true”.", null=True),
        ),
        migrations.AddField(
            model_name="revision",
            name="automatic",
            field=models.BooleanField(default=False, help_text="Accepted by a rule, not a person."),
        ),
        migrations.AddField(
            model_name="revision",
            name="confirms",
            field=models.BooleanField(
                default=False, help_text="A person said that it is still true."
            ),
        ),
        migrations.AlterField(
            model_name="revision",
            name="summary",
            field=models.TextField(blank=True, help_text="What it did, if no other field says so."),
        ),
        migrations.CreateModel(
            name="OldName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(allow_unicode=True, max_length=80)),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="areas.area",
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="old_names",
                        to="notes.note",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("area", "name"), name="one_old_name")
                ],
            },
        ),
    ]
