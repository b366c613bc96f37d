from django.db import migrations

from areas.guards import append_only

DESCRIPTION = ("title", "sender", "date", "kind", "read_at")
# The first reading describes a source. From then on the description is fixed as well.
DESCRIBED_ONCE = """
CREATE FUNCTION sources_source_described() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = 'A source''s provenance is never edited.';
END $$;
CREATE TRIGGER described BEFORE UPDATE ON sources_source FOR EACH ROW
WHEN (
    OLD.read_at IS NOT NULL
    AND current_setting('brain.purging', true) IS DISTINCT FROM 'on'
    AND (NEW.title, NEW.sender, NEW.date, NEW.kind, NEW.read_at)
        IS DISTINCT FROM (OLD.title, OLD.sender, OLD.date, OLD.kind, OLD.read_at)
)
EXECUTE FUNCTION sources_source_described();
"""


class Migration(migrations.Migration):
    dependencies = [("sources", "0001_initial")]

    operations = [
        append_only(
            "sources_source",
            mutable=("area_id", "status", "state", "detail", "standalone", "direct", *DESCRIPTION),
        ),
        migrations.RunSQL([DESCRIBED_ONCE], ["DROP FUNCTION sources_source_described CASCADE"]),
        append_only("sources_original"),
        append_only("sources_attachment"),
        append_only("sources_reading"),
        append_only("sources_sourceevent"),
    ]
