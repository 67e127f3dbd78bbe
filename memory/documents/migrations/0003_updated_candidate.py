from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("documents", "0002_rename_experiment_trial"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="updated_candidate",
            field=models.CharField(blank=True, default="", max_length=40),
        ),
        migrations.AddField(
            model_name="trial",
            name="updated_candidate",
            field=models.CharField(blank=True, default="", max_length=40),
        ),
    ]
