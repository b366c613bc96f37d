from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("sources", "0002_guards")]

    operations = [
        migrations.AddField(
            model_name="job",
            name="retries",
            field=models.PositiveIntegerField(
                db_default=0, default=0, help_text="The waits that were caused by an error."
            ),
        ),
    ]
