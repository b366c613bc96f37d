import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("areas", "0003_review"),
        ("notes", "0005_review"),
        ("proposals", "0003_ledger"),
        ("sources", "0003_formats_and_imports"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Guidance",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "verbose_name_plural": "guidance",
                "ordering": ("created_at",),
            },
        ),
        migrations.CreateModel(
            name="Opinion",
            fields=[
                (
                    "operation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="opinion",
                        serialize=False,
                        to="proposals.operation",
                    ),
                ),
                ("agrees", models.BooleanField(help_text="Null if it could not say.", null=True)),
                ("reason", models.TextField(blank=True)),
                ("given_by", models.TextField(help_text="The model, or the token's name.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "area",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="policy",
                        serialize=False,
                        to="areas.area",
                    ),
                ),
                (
                    "kinds",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(
                            choices=[
                                ("create_note", "Create Note"),
                                ("replace_section", "Replace Section"),
                                ("add_link", "Add Link"),
                                ("remove_link", "Remove Link"),
                                ("set_status", "Set Status"),
                                ("record_quote", "Record Quote"),
                                ("record_invoice", "Record Invoice"),
                                ("record_payment", "Record Payment"),
                                ("record_credit", "Record Credit"),
                                ("accept_quote", "Accept Quote"),
                                ("decline_quote", "Decline Quote"),
                                ("correct_entry", "Correct Entry"),
                                ("void_entry", "Void Entry"),
                                ("set_date", "Set Date"),
                            ]
                        ),
                        blank=True,
                        default=list,
                        size=None,
                    ),
                ),
                (
                    "ask_claude",
                    models.BooleanField(
                        default=False, help_text="For an opinion on each operation."
                    ),
                ),
                ("needs_opinion", models.BooleanField(default=False)),
                ("only_tokens", models.BooleanField(default=False)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "verbose_name_plural": "policies",
            },
        ),
        migrations.CreateModel(
            name="Redo",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="redo",
                        serialize=False,
                        to="sources.source",
                    ),
                ),
                ("instruction", models.TextField(blank=True)),
            ],
        ),
        migrations.AddField(
            model_name="operation",
            name="doubted",
            field=models.BooleanField(
                default=False, help_text="A check failed when it was proposed."
            ),
        ),
        migrations.AddField(
            model_name="operation",
            name="gist",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(),
                default=list,
                help_text="To know it if it comes again.",
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="operation",
            name="line_ids",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.UUIDField(),
                default=list,
                help_text="Its own, and their ancestors.",
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="proposal",
            name="token",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="areas.token",
            ),
        ),
        migrations.AlterField(
            model_name="decision",
            name="verdict",
            field=models.CharField(
                choices=[
                    ("accepted", "Accepted"),
                    ("edited", "Edited"),
                    ("rejected", "Rejected"),
                    ("undone", "Undone"),
                    ("moved", "Moved"),
                    ("automatic", "Accepted automatically"),
                ]
            ),
        ),
        migrations.AddIndex(
            model_name="operation",
            index=models.Index(fields=["status", "written"], name="proposals_o_status_0469f7_idx"),
        ),
        migrations.AddField(
            model_name="guidance",
            name="area",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="areas.area"
            ),
        ),
        migrations.AddField(
            model_name="guidance",
            name="operation",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="proposals.operation",
            ),
        ),
        migrations.AddField(
            model_name="policy",
            name="tokens",
            field=models.ManyToManyField(blank=True, related_name="+", to="areas.token"),
        ),
        migrations.AddField(
            model_name="policy",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
