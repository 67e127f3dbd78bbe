from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("documents", "0001_initial"), ("experiments", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("assignment", "one_arm_per_run"),
        migrations.RenameModel("Experiment", "Trial"),
        migrations.RenameField("assignment", "experiment", "trial"),
        migrations.RenameField("document", "experiment", "trial"),
        migrations.AddConstraint(
            "assignment", models.UniqueConstraint("run", "trial", name="one_arm_per_run")
        ),
        migrations.AlterField(
            "trial",
            "candidate",
            models.OneToOneField(
                on_delete=models.CASCADE, related_name="trial", to="documents.version"
            ),
        ),
        migrations.AlterField(
            "trial",
            "document",
            models.ForeignKey(
                on_delete=models.CASCADE, related_name="trials", to="documents.document"
            ),
        ),
    ]
