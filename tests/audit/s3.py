"""A real S3 server, SeaweedFS, on loopback and with credentials made for the occasion."""

import json
import os
import secrets
import shutil
from contextlib import contextmanager, suppress

from tests.support.installation import Process
from tests.support.live import missing
from tests.support.loopback import free_port

BUCKET = "audit"
_PORTS = [
    f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
]


@contextmanager
def s3_server(folder):
    """Gives the settings that reach it, and a client."""
    program = shutil.which(os.environ.get("TEST_SEAWEEDFS") or "weed")
    if program is None:
        missing("SeaweedFS, on PATH or named by TEST_SEAWEEDFS (see .ci/services)")
    import boto3
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError

    ports = {name: free_port() for name in _PORTS}
    key, secret = secrets.token_hex(8), secrets.token_hex(16)
    identity = {
        "name": "test",
        "credentials": [{"accessKey": key, "secretKey": secret}],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    options = ports | {
        "dir": folder,
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "s3.ip.bind": "127.0.0.1",
        "s3.config": folder / "s3.json",
        "s3.port.iceberg": 0,
        "master.telemetry": "false",
        "master.raftHashicorp": "true",
        "master.electionTimeout": "1s",
        "master.volumeSizeLimitMB": 16,
        "volume.minFreeSpace": 0,
    }
    command = [program, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    client = boto3.Session(key, secret, region_name="us-east-1").client(
        "s3",
        endpoint_url=endpoint,
        config=Config(defaults_mode="legacy", proxies={}, retries={"max_attempts": 0}),
    )

    def has_bucket():
        with suppress(BotoCoreError, ClientError):
            return client.create_bucket(Bucket=BUCKET)

    server = Process(command, folder / "weed.log", {"HOME": str(folder), "TMPDIR": str(folder)})
    try:
        server.wait_until(has_bucket, "the S3 server")
        given = {"endpoint_url": endpoint, "access_key": key, "secret_key": secret}
        yield given | {"region_name": "us-east-1"}, client
    finally:
        server.crash()
