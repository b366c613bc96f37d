import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("areas", "0003_task_sections"),
    ]

    operations = [
        migrations.AddField(
            model_name="area",
            name="holder",
            field=models.OneToOneField(
                blank=True,
                help_text="Of a tray.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
