"""Commands, run in the test's own process."""

import json
from io import StringIO

from django.core.management import call_command


def printed(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def run(*arguments):
    """A command's JSON answer."""
    return json.loads(printed(*arguments, "--json"))
