from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("notifications", "0001_initial")]

    operations = [
        migrations.RenameField("channel", "sealed_url", "encrypted_url"),
        migrations.RenameField("channel", "sealed_secret", "encrypted_secret"),
        migrations.RenameField("channel", "sealed_old_secret", "encrypted_old_secret"),
    ]
