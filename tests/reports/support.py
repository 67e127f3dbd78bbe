import csv
import io
from zipfile import ZipFile

from django.utils import timezone


def period(**days):
    return {"since": "2020-01-01", "until": timezone.now().date().isoformat()} | days


def fetch(caller, **days):
    return caller.get("/reports/oversight", data=period(**days))


class Report:
    def __init__(self, world, **days):
        self.response = fetch(world.admin, **days)
        assert self.response.status_code == 200, self.response.content
        with ZipFile(io.BytesIO(self.response.content)) as archive:
            self.files = {name: archive.read(name).decode() for name in archive.namelist()}
        self.html = self.files["report.html"]
        self.everything = "\n".join(self.files.values())

    def __getitem__(self, table):
        return list(csv.DictReader(io.StringIO(self.files[f"{table}.csv"].lstrip("\ufeff"))))

    @property
    def warnings(self):
        return " ".join(row["value"] for row in self["summary"] if row["item"] == "warning")
