from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("workspaces", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="subject",
            name="hold_reason",
        ),
        migrations.AddField(
            model_name="identifier",
            name="vouched_by",
            field=models.CharField(blank=True, max_length=40),
        ),
    ]
