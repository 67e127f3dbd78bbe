from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="job",
            name=name,
            field=models.PositiveIntegerField(default=0, db_default=0),
        )
        for name in ("outages", "unfinished")
    ]
