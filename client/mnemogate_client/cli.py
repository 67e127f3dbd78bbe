"""The ``mnemogate-client`` command."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from mnemogate_client import files
from mnemogate_client.api import Source
from mnemogate_client.clients import DEFAULT_URL, FALLBACK_TIMEOUT, RULES_MAX_AGE, Client
from mnemogate_client.errors import MnemogateError
from mnemogate_client.files.lock import DEFAULT_SKILLS

_NOT_PASSED_ON = ("command", "folder", "json", "quiet")
_NOTHING = {
    "review": "This branch changes no file that steers an agent.",
    "merged": "Every file that steers an agent is approved and live already.",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """0 if all is well, 1 if a document needs attention, and 2 if the command could not run."""
    options = _parser().parse_args(arguments)
    try:
        with _client_for(options) as client:
            return (_serve if options.command == "mcp" else _sync)(client, options)
    except (MnemogateError, OSError) as error:
        print(_printable(f"mnemogate-client: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mnemogate-client",
        description="Connect an agent to Mnemogate.",
        epilog=f"Set MNEMOGATE_KEY to the agent's key, and MNEMOGATE_URL if not {DEFAULT_URL}.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    checkout = argparse.ArgumentParser(add_help=False)
    checkout.add_argument("-C", "--folder", type=Path, default=Path(), help="default: this one")
    checkout.add_argument("--skills", help=f"where skills go in it; default: {DEFAULT_SKILLS}")
    checkout.add_argument(
        "--agent",
        default=os.environ.get("MNEMOGATE_AGENT"),
        help="whose files they are, with a person's token; default: MNEMOGATE_AGENT",
    )
    checkout.add_argument("-q", "--quiet", action="store_true", help="print only what failed")
    checkout.add_argument("--json", action="store_true", help="print one JSON value")

    pull = commands.add_parser("pull", parents=[checkout], help="write the approved files")
    pull.add_argument("names", nargs="*", metavar="NAME[=PATH]", help="default: all its files")
    push = commands.add_parser("push", parents=[checkout], help="propose local edits")
    push.add_argument(
        "-m",
        "--message",
        dest="rationale",
        metavar="WHY",
        required=True,
        help="why, for the reviewer",
    )
    push.add_argument("--author", help="a member who may not approve it, as well as git's user")
    push.add_argument(
        "--restore", action="store_true", help="then put the approved text back, keeping a copy"
    )
    check = commands.add_parser(
        "check", parents=[checkout], help="fail unless the files are as approved"
    )
    check.add_argument(
        "--allow-behind", action="store_true", help="accept older approved text, unless revoked"
    )
    review = commands.add_parser(
        "review",
        parents=[checkout],
        help="propose a branch's changes; fail until they are approved",
    )
    review.add_argument("--base", required=True, metavar="REF", help="such as origin/main")
    review.add_argument("--head", default="HEAD", metavar="REF", help="default: HEAD")
    review.add_argument("--url", metavar="LINK", help="the pull request's page")
    review.add_argument("--author", metavar="NAME", help="who opened it: a user name or address")
    commands.add_parser(
        "merged", parents=[checkout], help="apply the approved changes that this branch now holds"
    )

    mcp = commands.add_parser("mcp", help="serve the agent's memory over MCP")
    whose = mcp.add_mutually_exclusive_group()
    whose.add_argument("--subject", help="your own id for the person that the agent talks to")
    whose.add_argument("--subject-header", help="with --http: the header that gives that id")
    mcp.add_argument("--source", choices=get_args(Source), default="agent", help="of its records")
    mcp.add_argument(
        "--origin",
        default=os.environ.get("MNEMOGATE_ORIGIN"),
        help="of its records, whatever the model says; default: MNEMOGATE_ORIGIN",
    )
    mcp.add_argument("--http", action="store_true", help="needs MNEMOGATE_MCP_TOKEN")
    mcp.add_argument("--host", default="127.0.0.1")
    mcp.add_argument("--port", type=int, default=8200)
    mcp.add_argument(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help=f"for each call to Mnemogate; default with --fallback: {FALLBACK_TIMEOUT}",
    )
    mcp.add_argument(
        "--fallback",
        action="store_true",
        help="in an outage, give the last approved rules and queue records",
    )
    mcp.add_argument("--rules-file", metavar="PATH", help="keeps those rules across restarts")
    mcp.add_argument(
        "--rules-max-age",
        type=float,
        default=RULES_MAX_AGE,
        metavar="SECONDS",
        help="older rules are not given; default: %(default)s",
    )
    return parser


def _client_for(options: argparse.Namespace) -> Client:
    names = ("timeout", "fallback", "rules_file", "rules_max_age")
    return Client(**{name: getattr(options, name) for name in names if name in options})


def _sync(client: Client, options: argparse.Namespace) -> int:
    given = {name: value for name, value in vars(options).items() if name not in _NOT_PASSED_ON}
    lines = getattr(files, options.command)(client, options.folder, **given)
    if options.json:
        print(json.dumps([line._asdict() for line in lines]))
    else:
        for path, message, ok in (each for each in lines if not (options.quiet and each.ok)):
            print(_printable(f"{path}: {message}"), file=sys.stdout if ok else sys.stderr)
        if not (lines or options.quiet):
            print(_NOTHING.get(options.command, f"There is nothing to {options.command}."))
    return 0 if all(line.ok for line in lines) else 1


def _serve(client: Client, options: argparse.Namespace) -> int:
    try:
        from mnemogate_client.mcp import make_server
    except ImportError:
        raise MnemogateError("This needs: pip install 'mnemogate-client[mcp]'") from None
    if options.subject_header and not options.http:
        raise MnemogateError("--subject-header needs --http. Over stdio, give --subject.")
    server = make_server(
        client,
        subject=options.subject,
        subject_header=options.subject_header,
        source=options.source,
        origin=options.origin,
        token=os.environ.get("MNEMOGATE_MCP_TOKEN", "") if options.http else None,
    )

    def stop(number: int, _: object) -> None:
        """Hosts end a server by signal, which would lose what is queued without a word."""
        signal.signal(number, signal.SIG_DFL)
        client.close()
        signal.raise_signal(number)

    if client.falls_back:
        signal.signal(signal.SIGTERM, stop)
    if options.http:
        print(f"Serving MCP at http://{options.host}:{options.port}/mcp", file=sys.stderr)
        server.run("streamable-http", host=options.host, port=options.port, stateless_http=True)
    else:
        server.run("stdio")
    return 0


def _printable(text: str) -> str:
    """A file's name or a reviewer's reason must not steer the terminal."""
    plain = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    encoding = sys.stdout.encoding or "utf-8"
    return plain.encode(encoding, "backslashreplace").decode(encoding)
