from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0001_initial")]

    operations = [
        migrations.RenameField("endpoint", "sealed_secret", "encrypted_secret"),
    ]
