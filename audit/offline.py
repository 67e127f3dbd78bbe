"""The outsider's verifier. It needs a bundle and the public key: no database, no data folder."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from audit import bundles
from audit.errors import Invalid

HELP = "Verify an exported bundle with only the public key."


def main(arguments: Sequence[str], program: str) -> None:
    parser = ArgumentParser(prog=program, description=HELP)
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--key", required=True, help="the log's public key: name+id+key")
    parser.add_argument(
        "--since", type=Path, metavar="CHECKPOINT", help="a file with an earlier checkpoint"
    )
    parser.add_argument("--former-key", default="", help="its key, if that has changed since")
    parser.add_argument("--json", action="store_true", help="print one JSON value")
    given = parser.parse_args(arguments)
    try:
        since = given.since and (given.since.read_text("utf-8", "replace") or "\n")
        with given.file.open("rb") as lines:
            verified = bundles.verify(
                lines, given.key, since=since or "", former_verifier=given.former_key
            )
    except OSError as error:
        sys.exit(f"{error.filename} cannot be read ({error.strerror}).")
    except Invalid as error:
        sys.exit(f"Not verified. {error}")
    print(_as_json(verified) if given.json else _in_words(verified))


def _as_json(verified: bundles.Verified) -> str:
    checkpoint = verified.checkpoint
    return json.dumps(
        {
            "log": checkpoint.name,
            "epoch": checkpoint.epoch,
            "size": checkpoint.size,
            "root": checkpoint.root.hex(),
            "events": verified.events,
            "restores": verified.restores,
        }
    )


def _in_words(verified: bundles.Verified) -> str:
    checkpoint = verified.checkpoint
    lines = [
        f"Verified {verified.events:,} of the {checkpoint.size:,} events of {checkpoint.name}, "
        f"epoch {checkpoint.epoch}."
    ]
    lines += [
        f"A restore opened epoch {each['epoch']}. It kept {each['kept']:,} events; "
        f"{each['cited_size']:,} had been signed."
        for each in verified.restores
    ]
    return "\n".join(lines)
