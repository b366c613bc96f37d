"""Run again the jobs that format 1 failed through no fault of their source.

Its database crashed on some processors, it took Ctrl-C for a reader's crash, and the Claude API
refused its request. A job that was at fault simply fails again.
"""

from django.db import migrations

RUN_AGAIN = """
WITH again AS (
    UPDATE sources_job SET state = 'pending', crashes = 0, waits = 0, error = '', run_after = now()
    WHERE state = 'failed' AND (
        crashes > 0
        OR error LIKE 'Unexpected %'
        OR error LIKE 'The reader crashed%'
        OR error LIKE 'The reader could not be started%'
        OR error LIKE 'The Claude API refused the request%'
    )
    RETURNING source_id, kind
)
UPDATE sources_source
SET state = CASE kind_of_job WHEN 'read' THEN 'reading' ELSE 'extracting' END, detail = ''
FROM (SELECT source_id, kind AS kind_of_job FROM again) jobs
WHERE id = source_id AND state = 'failed';

UPDATE sources_job SET crashes = 0 WHERE state IN ('pending', 'running');
SET CONSTRAINTS ALL IMMEDIATE;
"""


class Migration(migrations.Migration):
    dependencies = [("sources", "0003_retries")]

    operations = [migrations.RunSQL([RUN_AGAIN], migrations.RunSQL.noop)]
