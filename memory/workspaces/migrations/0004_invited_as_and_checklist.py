from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("workspaces", "0003_former_names")]

    operations = [
        migrations.AddField(
            model_name="member",
            name="hides_checklist",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="invited_as",
            field=models.EmailField(blank=True, default="", max_length=254),
        ),
    ]
