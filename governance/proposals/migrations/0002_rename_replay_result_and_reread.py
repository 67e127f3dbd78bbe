from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("proposals", "0001_initial")]

    operations = [
        migrations.RenameModel("Trial", "ReplayResult"),
        migrations.RenameField("attempt", "trial", "result"),
        migrations.RenameModel("SecondLook", "Reread"),
        migrations.AlterModelOptions(
            "replayresult", {"ordering": ["id"], "verbose_name": "replay result"}
        ),
        migrations.AlterField(
            "replayresult",
            "episode",
            models.ForeignKey(
                null=True,
                on_delete=models.CASCADE,
                related_name="replay_results",
                to="records.record",
            ),
        ),
        migrations.AlterField(
            "replayresult",
            "run_by",
            models.ForeignKey(
                on_delete=models.CASCADE, related_name="replay_results", to="proposals.check"
            ),
        ),
        migrations.AlterField(
            "reread",
            "entry",
            models.ForeignKey(
                on_delete=models.CASCADE, related_name="rereads", to="documents.entry"
            ),
        ),
    ]
