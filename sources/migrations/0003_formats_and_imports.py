import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("areas", "0001_initial"),
        ("sources", "0002_guards"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.TextField()),
                (
                    "choice",
                    models.CharField(
                        blank=True,
                        choices=[("extract", "Extract"), ("keep", "Search only")],
                        help_text="Blank until someone chooses.",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "verbose_name_plural": "batches",
                "ordering": ("created_at",),
            },
        ),
        migrations.CreateModel(
            name="Mail",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="mail",
                        serialize=False,
                        to="sources.source",
                    ),
                ),
                ("thread", models.UUIDField(db_index=True)),
                ("message_id", models.TextField(blank=True, db_index=True)),
                (
                    "references",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "topic",
                    models.TextField(
                        blank=True, db_index=True, help_text="The subject without Re: or Fwd:."
                    ),
                ),
                ("sent_at", models.DateTimeField()),
                ("digest", models.CharField()),
            ],
        ),
        migrations.CreateModel(
            name="Mailbox",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("host", models.CharField(max_length=253, verbose_name="server")),
                ("port", models.PositiveIntegerField(default=993)),
                (
                    "security",
                    models.CharField(
                        choices=[
                            ("tls", "TLS (usually port 993)"),
                            ("starttls", "STARTTLS (usually port 143)"),
                            ("none", "None (this machine only)"),
                        ],
                        default="tls",
                    ),
                ),
                ("username", models.CharField(max_length=253)),
                ("secret", models.TextField(editable=False, help_text="The password, encrypted.")),
                ("next_poll_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_success_at", models.DateTimeField(blank=True, null=True)),
                ("last_error", models.TextField(blank=True)),
            ],
            options={
                "verbose_name_plural": "mailboxes",
                "ordering": ("username",),
            },
        ),
        migrations.CreateModel(
            name="MailFolder",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(max_length=500, verbose_name="folder")),
                (
                    "senders",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("since", models.DateField(blank=True, null=True)),
                ("uid_validity", models.BigIntegerField(default=0)),
                ("last_uid", models.BigIntegerField(default=0)),
                (
                    "skipped",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
            ],
            options={
                "ordering": ("name",),
            },
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "words",
                    models.JSONField(
                        help_text="Start, end, left, top, right, bottom; page sides are 10000."
                    ),
                ),
                ("picture", models.BinaryField(blank=True, null=True)),
            ],
            options={
                "ordering": ("number",),
            },
        ),
        migrations.CreateModel(
            name="WatchedFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(help_text="A hash of its path, size and time.")),
                ("name", models.TextField()),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("taken", models.BooleanField(default=False)),
                ("error", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="WatchedFolder",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("path", models.TextField()),
                ("last_success_at", models.DateTimeField(blank=True, null=True)),
                ("last_error", models.TextField(blank=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RemoveConstraint(
            model_name="job",
            name="one_running_job_per_kind_and_area",
        ),
        migrations.AddField(
            model_name="attachment",
            name="separate",
            field=models.BooleanField(default=False, help_text="A member of a mailbox or archive."),
        ),
        migrations.AddField(
            model_name="job",
            name="lane",
            field=models.SmallIntegerField(
                default=0, help_text="Jobs in different lanes run side by side."
            ),
        ),
        migrations.AddField(
            model_name="reading",
            name="marks",
            field=models.JSONField(
                default=list, help_text="Spans of quoted history and signatures."
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="fetched",
            field=models.BooleanField(
                default=False, help_text="Came from a mailbox or watched folder."
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="mail_key",
            field=models.CharField(
                blank=True, help_text="The same for one mail, by whatever route."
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
                ],
                default="reading",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "running")),
                fields=("kind", "area", "lane"),
                name="one_running_job_per_lane",
            ),
        ),
        migrations.AddField(
            model_name="batch",
            name="area",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="areas.area"
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="batch",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sources",
                to="sources.batch",
            ),
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(
                condition=models.Q(("mail_key", ""), _negated=True),
                fields=("area", "mail_key"),
                name="one_source_per_mail",
            ),
        ),
        migrations.AddField(
            model_name="mail",
            name="copy_of",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="sources.source",
            ),
        ),
        migrations.AddField(
            model_name="mailbox",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="mailfolder",
            name="area",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="areas.area"
            ),
        ),
        migrations.AddField(
            model_name="mailfolder",
            name="batch",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="sources.batch",
            ),
        ),
        migrations.AddField(
            model_name="mailfolder",
            name="mailbox",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="folders",
                to="sources.mailbox",
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="reading",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="layout",
                to="sources.reading",
            ),
        ),
        migrations.AddField(
            model_name="watchedfolder",
            name="area",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="areas.area"
            ),
        ),
        migrations.AddField(
            model_name="watchedfolder",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="watchedfile",
            name="folder",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="files",
                to="sources.watchedfolder",
            ),
        ),
        migrations.AddIndex(
            model_name="mail",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["references"], name="sources_mai_referen_3cd495_gin"
            ),
        ),
        migrations.AddConstraint(
            model_name="watchedfile",
            constraint=models.UniqueConstraint(fields=("folder", "key"), name="seen_once"),
        ),
    ]
