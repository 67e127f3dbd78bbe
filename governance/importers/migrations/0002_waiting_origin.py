from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("importers", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="waitingrecord",
            name="origin",
            field=models.CharField(blank=True, default="", max_length=2048),
        ),
    ]
