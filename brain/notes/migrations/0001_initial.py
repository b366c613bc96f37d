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
        ("sources", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.SlugField(allow_unicode=True, max_length=80)),
                ("title", models.TextField()),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("project", "Project"),
                            ("knowledge", "Knowledge"),
                            ("resource", "Resource"),
                        ]
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Active"), ("archived", "Archived")], default="active"
                    ),
                ),
                (
                    "withdrawn",
                    models.BooleanField(default=False, help_text="Its creation was undone."),
                ),
                (
                    "version",
                    models.PositiveIntegerField(
                        default=0, help_text="The latest revision's number."
                    ),
                ),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "checked_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now,
                        help_text="When a person last wrote, approved or confirmed content.",
                    ),
                ),
                (
                    "unseen",
                    models.BooleanField(
                        default=False, help_text="Made by a rule, and never checked since."
                    ),
                ),
                (
                    "confirmed_at",
                    models.DateTimeField(blank=True, help_text="The last “still true”.", null=True),
                ),
                (
                    "automatic",
                    models.PositiveIntegerField(
                        default=0, help_text="Standing automatic revisions."
                    ),
                ),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="notes",
                        to="areas.area",
                    ),
                ),
                (
                    "shape",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="notes",
                        to="areas.shape",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("automatic", models.BooleanField(default=False)),
                (
                    "to_source",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="backlinks",
                        to="sources.source",
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="links",
                        to="notes.note",
                    ),
                ),
                (
                    "to_note",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="backlinks",
                        to="notes.note",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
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
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("proposed_by", models.TextField(blank=True, help_text="Blank if typed by hand.")),
                ("approved_via", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "written",
                    models.BigIntegerField(
                        help_text="When it was proposed or typed, in microseconds."
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                (
                    "summary",
                    models.TextField(
                        blank=True, help_text="What it did, if no other field says so."
                    ),
                ),
                (
                    "automatic",
                    models.BooleanField(
                        default=False, help_text="Accepted by a rule, not a person."
                    ),
                ),
                (
                    "confirms",
                    models.BooleanField(
                        default=False, help_text="A person said that it is still true."
                    ),
                ),
                ("creates", models.BooleanField(default=False)),
                ("title", models.TextField(blank=True)),
                (
                    "role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("project", "Project"),
                            ("knowledge", "Knowledge"),
                            ("resource", "Resource"),
                        ],
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        blank=True, choices=[("active", "Active"), ("archived", "Archived")]
                    ),
                ),
                (
                    "linked",
                    models.BooleanField(blank=True, help_text="Adds or removes a link.", null=True),
                ),
                (
                    "shown",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), default=list, size=None
                    ),
                ),
                (
                    "hidden",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), default=list, size=None
                    ),
                ),
                (
                    "approved_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "link_note",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="notes.note",
                    ),
                ),
                (
                    "link_source",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="sources.source",
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="revisions",
                        to="notes.note",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="undone_by",
                        to="notes.revision",
                    ),
                ),
            ],
            options={
                "ordering": ("number",),
            },
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "key",
                    models.UUIDField(help_text="The line's stable id, given when it was proposed."),
                ),
                ("section", models.SlugField()),
                ("text", models.TextField(blank=True)),
                (
                    "position",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
                (
                    "ancestors",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), default=list, size=None
                    ),
                ),
                (
                    "reworded",
                    models.BooleanField(
                        default=False, help_text="The reviewer edited the proposal."
                    ),
                ),
                (
                    "moves",
                    models.UUIDField(
                        blank=True, help_text="The line that it only moves.", null=True
                    ),
                ),
                ("current", models.BooleanField(default=False)),
                (
                    "note",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lines",
                        to="notes.note",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="lines",
                        to="notes.revision",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("page", models.PositiveIntegerField(blank=True, null=True)),
                ("text", models.TextField()),
                (
                    "reading",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="sources.reading",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="sources.source",
                    ),
                ),
                (
                    "line",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="notes.line",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="notes.revision",
                    ),
                ),
            ],
            options={
                "ordering": ("source__added_at", "start"),
            },
        ),
        migrations.AddConstraint(
            model_name="note",
            constraint=models.UniqueConstraint(fields=("area", "name"), name="one_note_per_name"),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.CheckConstraint(
                condition=models.Q(("to_note", None), ("to_source", None), _connector="XOR"),
                name="one_link_target",
            ),
        ),
        migrations.AddConstraint(
            model_name="oldname",
            constraint=models.UniqueConstraint(fields=("area", "name"), name="one_old_name"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("note", "number"), name="numbered_once"),
        ),
    ]
