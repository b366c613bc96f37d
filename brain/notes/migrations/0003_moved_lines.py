from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notes", "0002_guards"),
    ]

    operations = [
        migrations.AddField(
            model_name="line",
            name="moves",
            field=models.UUIDField(blank=True, help_text="The line that it only moves.", null=True),
        ),
    ]
