from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("areas", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="section",
            name="ledger",
            field=models.CharField(blank=True, help_text="Shows its “amounts” or its “dates”."),
        ),
    ]
