import os
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.db import connections

from memory.accounts.actions import set_up
from memory.errors import Invalid
from memory.workspaces.models import Workspace
from mnemogate.config import data_folder
from mnemogate.management.base import MnemogateCommand
from mnemogate.runtime import server, waiting
from mnemogate.sample.fill import fill_sample

_WELCOME = """\
The sample is ready. Open this link to sign in:

    {link}

Then choose "Set up your own workspace", at the top of any page, to connect your agent.
To try the API, the sample agent's key is {key}
"""

_EMPTY = """\
Open this link to set up your workspace. Keep it to yourself: whoever uses it becomes the admin.

    {link}
"""

_AGAIN = "No password? For a sign-in link, run: mnemogate user link NAME --workspace WORKSPACE"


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

        if options["sample"] and not (settings.DATA_FOLDER / data_folder.SAMPLE_MARKER).exists():
            self.stdout.write("Making the sample: a month of proposals, each one checked.")
            self.stdout.flush()
        if options["sample"] and (sample := fill_sample()):
            welcome = _WELCOME.format(link=sample.link, key=sample.key)
        elif not waiting.for_the_database(Workspace.objects.exists):
            welcome = _EMPTY.format(link=set_up.issue_link())
        else:
            welcome = _AGAIN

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
