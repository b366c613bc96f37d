from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("areas", "0002_ledger"),
    ]

    operations = [
        migrations.AddField(
            model_name="shape",
            name="fresh_days",
            field=models.PositiveIntegerField(default=0, help_text="0 if it never goes stale."),
        ),
    ]
