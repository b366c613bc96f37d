import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
import django.db.models.expressions
import django.db.models.lookups
import pgvector.django.halfvec
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("areas", "0001_initial"),
        ("journal", "0001_initial"),
        ("notes", "0001_initial"),
        ("sources", "0001_initial"),
    ]

    operations = [
        pgvector.django.VectorExtension(),
        migrations.CreateModel(
            name="Chunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("note", "Note"), ("source", "Source"), ("journal", "Journal")]
                    ),
                ),
                (
                    "section",
                    models.CharField(
                        blank=True, help_text="In a source: quoted, signature or blank."
                    ),
                ),
                (
                    "context",
                    models.TextField(
                        blank=True, help_text="The title and heading it stands under."
                    ),
                ),
                ("text", models.TextField()),
                ("terms", django.contrib.postgres.search.SearchVectorField()),
                (
                    "area",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="areas.area",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="journal.entry",
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="notes.note",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="sources.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reindex",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("after", models.UUIDField(blank=True, null=True)),
                (
                    "area",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="areas.area",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Space",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(unique=True)),
                (
                    "state",
                    models.CharField(
                        choices=[("current", "Current"), ("next", "Next"), ("retired", "Retired")]
                    ),
                ),
                ("asked", models.JSONField(help_text="The profile as the settings gave it.")),
                ("values", models.JSONField(help_text="The profile, completed.")),
                (
                    "problem",
                    models.TextField(blank=True, help_text="Why embedding stopped, if it did."),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "retired"), _negated=True),
                        fields=("state",),
                        name="one_space_per_state",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("note", "Note"), ("source", "Source"), ("journal", "Journal")]
                    ),
                ),
                (
                    "digest",
                    models.UUIDField(
                        blank=True, help_text="Of the text, for its twins.", null=True
                    ),
                ),
                ("vector", pgvector.django.halfvec.HalfVectorField(blank=True, null=True)),
                (
                    "area",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="areas.area",
                    ),
                ),
                (
                    "chunk",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="embeddings",
                        to="search.chunk",
                    ),
                ),
                (
                    "space",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="embeddings",
                        to="search.space",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="chunk",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["terms"], name="search_chun_terms_d4187e_gin"
            ),
        ),
        migrations.AddIndex(
            model_name="chunk",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(
                    django.db.models.lookups.Exact(
                        django.db.models.expressions.CombinedExpression(
                            models.F("id"), "%%", models.Value(61)
                        ),
                        0,
                    )
                ),
                fastupdate=False,
                fields=["terms"],
                name="sampled_terms",
            ),
        ),
        migrations.AddIndex(
            model_name="chunk",
            index=models.Index(fields=["area", "kind"], name="search_chun_area_id_20785c_idx"),
        ),
        migrations.AddIndex(
            model_name="chunk",
            index=models.Index(
                condition=models.Q(
                    django.db.models.lookups.Exact(
                        django.db.models.expressions.CombinedExpression(
                            models.F("id"), "%%", models.Value(61)
                        ),
                        0,
                    )
                ),
                fields=["area", "kind", "id"],
                name="sampled_chunks",
            ),
        ),
        migrations.AddIndex(
            model_name="chunk",
            index=django.contrib.postgres.indexes.HashIndex(
                condition=models.Q(("section", "signature")), fields=["text"], name="signatures"
            ),
        ),
        migrations.AddIndex(
            model_name="embedding",
            index=models.Index(
                fields=["space", "kind", "area"], name="search_embe_space_i_4da4c1_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="embedding",
            index=models.Index(fields=["digest"], name="search_embe_digest_f13e10_idx"),
        ),
        migrations.AddIndex(
            model_name="embedding",
            index=models.Index(
                condition=models.Q(("vector__isnull", True)),
                fields=["space", "area", "id"],
                name="unembedded",
            ),
        ),
        migrations.AddConstraint(
            model_name="embedding",
            constraint=models.UniqueConstraint(fields=("chunk", "space"), name="embedded_once"),
        ),
        # Uncompressed, or each word of a query would unpack a chunk's terms again.
        migrations.RunSQL("ALTER TABLE search_chunk SET (toast_tuple_target = 8160)", ""),
    ]
