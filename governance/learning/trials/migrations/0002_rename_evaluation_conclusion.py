from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0001_initial"), ("documents", "0002_rename_experiment_trial")]

    operations = [
        migrations.RenameModel("Evaluation", "Conclusion"),
        migrations.RenameField("conclusion", "experiment", "trial"),
        migrations.AlterField(
            "conclusion",
            "trial",
            models.OneToOneField(
                on_delete=models.CASCADE,
                primary_key=True,
                related_name="conclusion",
                serialize=False,
                to="documents.trial",
            ),
        ),
    ]
