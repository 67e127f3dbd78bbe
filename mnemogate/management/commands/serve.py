import os
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.db import connections

from memory.errors import Invalid
from memory.workspaces.models import Workspace
from mnemogate.config import data_folder
from mnemogate.management.base import MnemogateCommand
from mnemogate.runtime import server, waiting
from mnemogate.sample.fill import fill_sample

_WELCOME = """\
A sample workspace is ready. This link signs you in, once:

    {link}

The sample agent's key, which is not shown again:

    {key}

Try it:  curl -H 'Authorization: Bearer KEY' {url}/api/v1/documents/support-rules
"""

_EMPTY = """\
There is no workspace yet. Restart with --sample, or in another terminal run:

    mnemogate workspace create NAME --solo
    mnemogate user create YOU --workspace NAME --role admin
"""


class Command(MnemogateCommand):
    help = "Serve the pages and the API. Without REDIS_URL, also run the jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--processes", type=int, default=1, help="needs REDIS_URL if over 1")
        parser.add_argument(
            "--sample", action="store_true", help="on the first start, fill a sample workspace"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["processes"] > 1 and not settings.REDIS_URL:
            raise Invalid("Several processes need REDIS_URL, to share their jobs.")
        address, port = server.claim_address(options["host"], options["port"])
        self._publish_address(options["host"], address, port)

        if options["sample"] and (sample := fill_sample()):
            welcome = _WELCOME.format(link=sample.link, key=sample.key, url=settings.BASE_URL)
        elif not waiting.for_the_database(Workspace.objects.exists):
            welcome = _EMPTY
        else:
            welcome = "For a new sign-in link: mnemogate user link NAME --workspace W"

        def announce() -> None:
            where = f"Mnemogate is at {settings.BASE_URL} (data: {settings.DATA_FOLDER})"
            self.stdout.write(f"{welcome}\n{where}")
            self.stdout.flush()

        connections.close_all()
        server.serve(address, port, processes=options["processes"], when_listening=announce)

    def _publish_address(self, host: str, address: str, port: int) -> None:
        if os.environ.get("MNEMOGATE_URL"):
            return
        if ip_address(address).is_unspecified:
            # It is reached by names that we cannot know.
            os.environ.setdefault("MNEMOGATE_HOSTS", "*")
            host = "localhost"
        settings.BASE_URL = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        data_folder.remember_address(settings.DATA_FOLDER, settings.BASE_URL)
