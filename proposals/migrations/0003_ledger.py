from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("proposals", "0002_guards"),
    ]

    operations = [
        migrations.AlterField(
            model_name="operation",
            name="kind",
            field=models.CharField(
                choices=[
                    ("create_note", "Create Note"),
                    ("replace_section", "Replace Section"),
                    ("add_link", "Add Link"),
                    ("remove_link", "Remove Link"),
                    ("set_status", "Set Status"),
                    ("record_quote", "Record Quote"),
                    ("record_invoice", "Record Invoice"),
                    ("record_payment", "Record Payment"),
                    ("record_credit", "Record Credit"),
                    ("accept_quote", "Accept Quote"),
                    ("decline_quote", "Decline Quote"),
                    ("correct_entry", "Correct Entry"),
                    ("void_entry", "Void Entry"),
                    ("set_date", "Set Date"),
                ]
            ),
        ),
    ]
