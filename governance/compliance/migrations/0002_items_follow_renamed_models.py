from django.apps.registry import Apps
from django.db import migrations


def relabel(apps: Apps, _editor: object) -> None:
    items = apps.get_model("compliance", "Item").objects
    items.filter(model="proposals.Trial").update(model="proposals.ReplayResult")


class Migration(migrations.Migration):
    dependencies = [("compliance", "0001_initial")]

    operations = [migrations.RunPython(relabel)]
