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
        ("sources", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="claim",
                        serialize=False,
                        to="sources.source",
                    ),
                ),
                ("holder", models.TextField()),
                ("expires_at", models.DateTimeField()),
                (
                    "sent_back",
                    models.BooleanField(
                        default=False, help_text="It has been asked to mend its faults."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Operation",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "written",
                    models.BigIntegerField(help_text="When it was proposed, in microseconds."),
                ),
                (
                    "kind",
                    models.CharField(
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
                ),
                ("note", models.TextField()),
                ("section", models.TextField(blank=True)),
                (
                    "target",
                    models.TextField(
                        blank=True, help_text="Of a link: a note's name or a source's id."
                    ),
                ),
                ("change", models.JSONField()),
                ("rationale", models.TextField()),
                (
                    "flags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text="Faults that review cannot cure.",
                        size=None,
                    ),
                ),
                (
                    "doubted",
                    models.BooleanField(
                        default=False, help_text="A check failed when it was proposed."
                    ),
                ),
                (
                    "line_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(),
                        default=list,
                        help_text="Its own, and their ancestors.",
                        size=None,
                    ),
                ),
                (
                    "gist",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(),
                        default=list,
                        help_text="To know it if it comes again.",
                        size=None,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("accepted", "Accepted"),
                            ("rejected", "Rejected"),
                            ("superseded", "Superseded"),
                        ],
                        default="pending",
                    ),
                ),
                (
                    "implied",
                    models.BooleanField(
                        default=False, help_text="Decided by a verdict on another one."
                    ),
                ),
                (
                    "declined",
                    models.JSONField(
                        default=dict, help_text="Line id to wording that was turned down."
                    ),
                ),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="areas.area",
                    ),
                ),
                (
                    "revision",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="notes.revision",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="operations",
                        to="sources.source",
                    ),
                ),
            ],
            options={
                "ordering": ("written",),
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
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="areas.area",
                    ),
                ),
                (
                    "operation",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="proposals.operation",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "guidance",
                "ordering": ("created_at",),
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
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
                ("reason", models.TextField(blank=True)),
                ("via", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "operation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="proposals.operation",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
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
                ("tokens", models.ManyToManyField(blank=True, related_name="+", to="areas.token")),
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
                "verbose_name_plural": "policies",
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "extractor",
                    models.CharField(
                        choices=[
                            ("claude", "Claude"),
                            ("agent", "Connected agent"),
                            ("rules", "Built-in rules"),
                        ]
                    ),
                ),
                (
                    "proposed_by",
                    models.TextField(help_text="The model, the token's name, or “rules”."),
                ),
                ("summary", models.TextField(blank=True)),
                ("warning", models.TextField(blank=True)),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="areas.area",
                    ),
                ),
                (
                    "digest",
                    models.CharField(
                        help_text="Of the operations as sent, to recognise a repeated call."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="proposals",
                        to="sources.source",
                    ),
                ),
                (
                    "token",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="areas.token",
                    ),
                ),
            ],
            options={
                "ordering": ("created_at",),
            },
        ),
        migrations.AddField(
            model_name="operation",
            name="proposal",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="operations",
                to="proposals.proposal",
            ),
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("model", models.TextField()),
                ("system", models.TextField()),
                ("messages", models.TextField()),
                (
                    "notes",
                    models.JSONField(
                        default=dict, help_text="What the loop needs in order to resume."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="run",
                        to="sources.job",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="sources.source",
                    ),
                ),
            ],
            options={
                "ordering": ("created_at",),
            },
        ),
        migrations.AddField(
            model_name="proposal",
            name="run",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="proposal",
                to="proposals.run",
            ),
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stop_reason",
                    models.CharField(blank=True, help_text="Blank if the reply broke off."),
                ),
                ("input_tokens", models.PositiveIntegerField()),
                ("cache_write_tokens", models.PositiveIntegerField()),
                ("cache_read_tokens", models.PositiveIntegerField()),
                ("output_tokens", models.PositiveIntegerField()),
                (
                    "cost",
                    models.DecimalField(
                        decimal_places=6, help_text="In US dollars.", max_digits=12
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="proposals.run",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.AddIndex(
            model_name="operation",
            index=models.Index(
                fields=["area", "status", "note"], name="proposals_o_area_id_67cb4f_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="operation",
            index=models.Index(fields=["status", "written"], name="proposals_o_status_0469f7_idx"),
        ),
    ]
