"""Terms fold every script's accents, and a long record has terms and a vector for each passage."""

from django.apps.registry import Apps
from django.db import migrations

from memory.records.wording import terms_for
from memory.text.passages import WHOLE


def derive_again(apps: Apps, _editor: object) -> None:
    records = apps.get_model("records", "Record").objects
    rows = records.order_by("id").values_list(
        "id", "text", "key", "head", "predicate", "tail", "kind", "metadata", "terms", named=True
    )
    last = ""
    while batch := list(rows.filter(id__gt=last)[:500]):
        for row in batch:
            if (terms := terms_for(row)) != bytes(row.terms):
                unembedded = {"vector": None, "embedder": ""} if len(row.text) > WHOLE else {}
                records.filter(id=row.id).update(terms=terms, **unembedded)
        last = batch[-1].id


class Migration(migrations.Migration):
    dependencies = [("records", "0002_origin_and_containment")]

    operations = [migrations.RunPython(derive_again)]
