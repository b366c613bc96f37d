import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from brain.common.guards import append_only

BEFORE = (
    *("area_id", "status", "state", "detail", "standalone", "direct"),
    *("title", "sender", "date", "kind", "read_at", "duplicate"),
)
CARD = ("title", "type", "party", "date", "summary", "by", "corrected", "is_due")
MUTABLE = (*BEFORE, "batch_id", "read_with", "likely_area_id", *(f"card_{name}" for name in CARD))
OLD_GUARD = append_only("sources_source", mutable=BEFORE)
DROP_OLD_GUARD = "DROP FUNCTION sources_source_guard CASCADE"


class Migration(migrations.Migration):
    dependencies = [
        ("areas", "0004_trays"),
        ("sources", "0009_added_with"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FilingRule",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "key",
                    models.TextField(
                        help_text="An email address, or a party's name as it is compared."
                    ),
                ),
                ("sender", models.TextField(help_text="As it is shown.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ("key",),
            },
        ),
        migrations.CreateModel(
            name="Thumbnail",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="sources.source",
                    ),
                ),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="source",
            name="caption",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="Typed with a photo."
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="card_by",
            field=models.CharField(
                blank=True,
                choices=[("rules", "Rules"), ("model", "Model")],
                db_default="",
                default="",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="card_corrected",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(),
                blank=True,
                db_default=[],
                default=list,
                help_text="By a person.",
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="card_date",
            field=models.DateField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="card_is_due",
            field=models.BooleanField(
                db_default=True,
                default=True,
                help_text="The rules have yet to look at its latest reading.",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="card_party",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="source",
            name="card_summary",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="source",
            name="card_title",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="source",
            name="card_type",
            field=models.CharField(
                blank=True,
                choices=[
                    ("invoice", "Invoice"),
                    ("quote", "Quote"),
                    ("receipt", "Receipt"),
                    ("credit", "Credit note"),
                    ("reminder", "Reminder"),
                    ("contract", "Contract"),
                    ("statement", "Statement"),
                    ("letter", "Letter"),
                    ("message", "Message"),
                    ("appointment", "Appointment"),
                    ("note", "Note"),
                    ("article", "Article"),
                    ("photo", "Photo"),
                    ("other", "Other"),
                ],
                db_default="",
                default="",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="likely_area",
            field=models.ForeignKey(
                blank=True,
                help_text="While it is unfiled: where its content points.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="areas.area",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="read_with",
            field=models.PositiveSmallIntegerField(
                db_default=1, default=2, help_text="The last edition of the readers to see it."
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="url",
            field=models.TextField(
                blank=True, db_default="", default="", help_text="Of a page that was handed over."
            ),
        ),
        migrations.AlterField(
            model_name="source",
            name="state",
            field=models.CharField(
                choices=[
                    ("reading", "Reading"),
                    ("extracting", "Extracting"),
                    ("in_review", "In review"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                    ("stored", "Search only"),
                    ("purged", "Purged"),
                    ("unfiled", "Unfiled"),
                ],
                default="reading",
            ),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(
                condition=models.Q(("card_is_due", True)), fields=["area"], name="cards_due"
            ),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(fields=["read_with"], name="sources_sou_read_wi_12c231_idx"),
        ),
        migrations.AddField(
            model_name="filingrule",
            name="area",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="areas.area"
            ),
        ),
        migrations.AddField(
            model_name="filingrule",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="filingrule",
            constraint=models.UniqueConstraint(fields=("user", "key"), name="one_rule_per_sender"),
        ),
        migrations.RunSQL(DROP_OLD_GUARD, OLD_GUARD.sql),
        append_only("sources_source", mutable=MUTABLE),
    ]
