from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notes", "0005_review"),
    ]

    operations = [
        migrations.AddField(
            model_name="link",
            name="automatic",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="note",
            name="unseen",
            field=models.BooleanField(
                default=False, help_text="Made by a rule, and never checked since."
            ),
        ),
    ]
