from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("proposals", "0003_judgements"),
    ]

    operations = [
        migrations.AddField(
            model_name="proposal",
            name="restores",
            field=models.PositiveIntegerField(null=True),
        ),
    ]
