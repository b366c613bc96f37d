import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("areas", "0001_initial"),
        ("notes", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Budget",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("currency", models.CharField()),
                (
                    "amount",
                    models.DecimalField(blank=True, decimal_places=2, max_digits=16, null=True),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="areas.area",
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="notes.note",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "key",
                    models.UUIDField(
                        db_index=True, help_text="The fact's id, given when it was proposed."
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("quote", "Quote"),
                            ("invoice", "Invoice"),
                            ("payment", "Payment"),
                            ("credit", "Credit"),
                            ("accept", "Accept"),
                            ("decline", "Decline"),
                            ("correct", "Correct"),
                            ("void", "Void"),
                            ("date", "Date"),
                        ]
                    ),
                ),
                (
                    "reworded",
                    models.BooleanField(
                        default=False, help_text="The reviewer edited the proposal."
                    ),
                ),
                ("party", models.TextField(blank=True)),
                ("work", models.TextField(blank=True)),
                ("reference", models.TextField(blank=True)),
                ("date", models.DateField(blank=True, null=True)),
                ("due", models.DateField(blank=True, null=True)),
                ("iban", models.CharField(blank=True)),
                ("currency", models.CharField(blank=True)),
                (
                    "net",
                    models.DecimalField(blank=True, decimal_places=2, max_digits=16, null=True),
                ),
                (
                    "vat",
                    models.DecimalField(blank=True, decimal_places=2, max_digits=16, null=True),
                ),
                (
                    "gross",
                    models.DecimalField(blank=True, decimal_places=2, max_digits=16, null=True),
                ),
                ("target", models.UUIDField(blank=True, null=True)),
                ("target_reference", models.TextField(blank=True)),
                (
                    "target_gross",
                    models.DecimalField(blank=True, decimal_places=2, max_digits=16, null=True),
                ),
                (
                    "sets",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(), default=list, size=None
                    ),
                ),
                ("refers_to", models.UUIDField(blank=True, null=True)),
                ("subject", models.TextField(blank=True)),
                ("period", models.CharField(blank=True)),
                ("after", models.TextField(blank=True)),
                ("said_on", models.DateField(blank=True, null=True)),
                ("said_at", models.DateTimeField(blank=True, null=True)),
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="record",
                        to="notes.revision",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("variant", models.TextField()),
                ("name", models.TextField()),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="areas.area",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "aliases",
                "ordering": ("name", "variant"),
                "constraints": [
                    models.UniqueConstraint(fields=("area", "variant"), name="aliased_once")
                ],
            },
        ),
    ]
