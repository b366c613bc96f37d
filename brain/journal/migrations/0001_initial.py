import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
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
            name="Thread",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("sessions", "Session notes"),
                            ("conversation", "Conversation"),
                            ("thinking", "Thinking session"),
                        ]
                    ),
                ),
                ("name", models.TextField(blank=True)),
                (
                    "former_name",
                    models.TextField(blank=True, db_default="", help_text="If it was renamed."),
                ),
                (
                    "size",
                    models.PositiveIntegerField(
                        default=0, help_text="The number of its last entry."
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField()),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="areas.area",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "distilled",
                    models.ManyToManyField(blank=True, related_name="+", to="sources.source"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "number",
                    models.PositiveIntegerField(help_text="Its place in the thread, from 1."),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("session", "Session note"),
                            ("message", "Message"),
                            ("artifact", "Artifact"),
                            ("thought", "Thought"),
                        ]
                    ),
                ),
                ("key", models.TextField(help_text="The id that the tools know it by.")),
                ("created_at", models.DateTimeField()),
                ("text", models.TextField()),
                (
                    "exact",
                    models.BinaryField(
                        blank=True, help_text="If PostgreSQL refuses it as text.", null=True
                    ),
                ),
                (
                    "label",
                    models.TextField(
                        blank=True, help_text="A mode, role, pattern or type of artifact."
                    ),
                ),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("link", models.TextField(blank=True, help_text="The key of an earlier entry.")),
                ("relation", models.TextField(blank=True)),
                ("data", models.JSONField(blank=True, default=dict)),
                (
                    "folded",
                    models.TextField(
                        blank=True, help_text="What a substring search looks through."
                    ),
                ),
                ("indexed", models.BooleanField(default=False)),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="sources.source",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="journal.thread",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
            },
        ),
        migrations.AddConstraint(
            model_name="thread",
            constraint=models.UniqueConstraint(
                fields=("author", "area", "kind", "name"), name="one_thread_per_name"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["thread", "number"], name="journal_ent_thread__044b62_idx"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("link", ""), _negated=True),
                fields=["link"],
                name="linked_entries",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("source", None), _negated=True),
                fields=["source"],
                name="captured_entries",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("indexed", False)), fields=["created_at"], name="unindexed"
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("key", "thread"), name="one_entry_per_key"),
        ),
    ]
