"""PgBouncer, Redis over TLS, and a PostgreSQL that is late or silent."""

import os
import secrets
import shutil
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import psycopg
import pytest
import redis
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from kombu import Connection
from kombu.exceptions import OperationalError

from memory.web.rate_limits import redis_at
from mnemogate.config.addresses import checked_redis
from mnemogate.postgresql import connections
from mnemogate.runtime import waiting
from tests.faults.network import Proxy
from tests.faults.servers import PROGRAMS
from tests.support.installation import DATABASE_URL, Process, wait_for
from tests.support.live import missing
from tests.support.loopback import free_port
from tests.support.world import RULES, ok

pytestmark = pytest.mark.usefixtures("services")


class PgBouncer:
    """In transaction mode, taking its sessions in turn so that no client keeps one by luck."""

    def __init__(self, url, logs, cleanup):
        self.program = shutil.which(os.environ.get("TEST_PGBOUNCER") or "pgbouncer")
        if self.program is None:
            missing("PgBouncer, on PATH or named by TEST_PGBOUNCER (see .ci/services)")
        self.logs, self.cleanup, parts, port = logs, cleanup, urlsplit(url), free_port()
        self.url = parts._replace(
            netloc=f"{parts.username}:{parts.password}@127.0.0.1:{port}"
        ).geturl()
        self.folder = Path(cleanup.enter_context(TemporaryDirectory()))
        (self.folder / "users").write_text(f'"{parts.username}" "{parts.password}"\n')
        (self.folder / "ini").write_text(
            f"[databases]\n* = host={parts.hostname} port={parts.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\n"
            "default_pool_size = 5\nserver_round_robin = 1\n"
        )

    def start(self):
        owner = {"cwd": self.folder}
        if os.geteuid() == 0:  # which PgBouncer refuses
            shutil.chown(self.folder, "nobody")
            owner |= {"user": "nobody", "extra_groups": []}
        process = Process([self.program, "ini"], self.logs / "pgbouncer.out", {}, **owner)
        self.cleanup.callback(process.crash)
        process.wait_until(lambda: "process up" in process.output, "PgBouncer")


def certificate(folder, name, issuer=None):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    issuer_name, issuer_key = issuer or (subject, key)
    signs = x509.KeyUsage(True, False, False, False, False, not issuer, False, False, False)
    made = (
        x509.CertificateBuilder(issuer_name, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(hours=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(x509.BasicConstraints(ca=not issuer, path_length=None), True)
        .add_extension(signs, True)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False
        )
        .sign(issuer_key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / f"{name}.crt").write_bytes(made.public_bytes(pem))
    (folder / f"{name}.key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    return subject, key


class TlsRedis:
    """Its certificate is for localhost, and from an authority that nothing else trusts."""

    def __init__(self, folder, cleanup):
        if not PROGRAMS:
            missing("TEST_SERVICE_PROGRAMS (see .ci/services)")
        certificate(folder, "localhost", certificate(folder, "ca"))
        self.folder, self.cleanup, port, password = (
            folder,
            cleanup,
            free_port(),
            secrets.token_hex(8),
        )
        self.bare = f"rediss://:{password}@localhost:{port}/0"
        self.trust = f"ssl_ca_certs={folder / 'ca.crt'}"
        self.url = f"{self.bare}?{self.trust}"
        (folder / "redis.conf").write_text(
            f'bind 127.0.0.1\nport 0\ntls-port {port}\nrequirepass {password}\nsave ""\n'
            "tls-cert-file localhost.crt\ntls-key-file localhost.key\ntls-auth-clients no\n"
        )

    def start(self):
        process = Process([f"{PROGRAMS}/redis-server", "redis.conf"], self.folder / "redis.out", {})
        self.cleanup.callback(process.crash)
        process.wait_until(lambda: "Ready to accept" in process.output, "Redis")


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


def test_rediss_verifies_the_certificate_and_the_name_unless_told_not_to(
    tmp_path, cleanup, settings
):
    server = TlsRedis(tmp_path, cleanup)
    server.start()
    by_number = server.bare.replace("localhost", "127.0.0.1")

    def connects(url):
        """For rate limits and probes, and for jobs."""
        url, found = checked_redis(url), []
        with suppress(redis.ConnectionError):
            found.append(redis_at(url).ping())
        with suppress(OperationalError), Connection(url) as broker:
            found.append(broker.ensure_connection(max_retries=0).default_channel.client.ping())
        return len(found)

    assert connects(server.url) == 2
    assert connects(server.bare) == connects(f"{by_number}?{server.trust}") == 0
    assert connects(f"{by_number}?{server.trust}&ssl_check_hostname=false") == 2
    for way in ("none", "CERT_NONE"):
        assert connects(f"{by_number}?ssl_cert_reqs={way}") == 2

    for url, why in [(server.bare, "certificate"), (server.url.replace("//:", "//:x"), "password")]:
        settings.REDIS_URL = checked_redis(url)
        with pytest.raises(waiting.ImproperlyConfigured, match=why):
            waiting.for_the_broker()


def test_it_starts_first_and_then_works_through_pgbouncer_and_tls(installation, cleanup, tmp_path):
    direct = installation.environment["DATABASE_URL"]
    bouncer, broker = PgBouncer(direct, tmp_path, cleanup), TlsRedis(tmp_path, cleanup)
    installation.environment |= {"DATABASE_URL": bouncer.url, "REDIS_URL": broker.url}
    installation.environment["MNEMOGATE_PURGE_HOURS"] = "0"
    port = free_port()
    installation.url = f"http://127.0.0.1:{port}"
    web, worker = (
        installation.spawn(each, {}) for each in (["serve", "--port", str(port)], ["worker"])
    )
    for process in (web, worker):
        process.wait_until(lambda p=process: "Waiting for the database" in p.output, "its word")
    bouncer.start()
    worker.wait_until(lambda: "Waiting for Redis" in worker.output, "its word")
    broker.start()
    web.wait_until(installation.answers, "the server")

    team = installation.team()
    agent, officer = team.agent(), team.person("compliance")
    team.document(agent, text=RULES)
    drafts = [{"kind": "episode", "text": f"Parcel {n}.", "subject": "ann"} for n in range(20)]
    ok(agent.post("/records/batch", {"records": drafts}))
    # Building an index reads through a cursor.
    assert ok(agent.post("/runs", {"query": "parcel", "subject": "ann"}))["records"]
    request = ok(officer.post("/subject-requests", {"type": "erasure", "subject": "ann"}))
    path = f"/subject-requests/{request['id']}"
    ok(officer.post(f"{path}/execute", {}))
    wait_for(lambda: officer.read(path)["status"] == "completed", "the erasure and its purge")
    assert installation.http.get(f"{installation.url}/readyz").json()["status"] == "ok"

    backup = tmp_path / "backup"
    installation.run("backup", backup).check_returncode()
    # From another machine's data folder, so that only the database can tell.
    assert (
        "in use"
        in installation.run("restore", backup, MNEMOGATE_DATA=str(tmp_path / "other")).stderr
    )
    installation.stop()
    assert "Traceback" not in web.output + worker.output
    with psycopg.connect(direct) as own:
        ours = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        assert not own.execute(
            f"SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND {ours}"
        ).fetchall()
    left_behind = """SELECT name FROM pg_settings WHERE source = 'session' AND setting <> reset_val
        AND name NOT IN ('TimeZone', 'application_name', 'client_encoding')
        UNION SELECT name FROM pg_prepared_statements UNION SELECT name FROM pg_cursors
        UNION SELECT pg_listening_channels()"""
    with psycopg.connect(bouncer.url, autocommit=True, prepare_threshold=None) as pooled:
        assert not [row for _ in range(10) for row in pooled.execute(left_behind)]
    restored = installation.run("restore", backup)
    assert restored.returncode == 0, restored.stderr


def test_a_wrong_password_is_not_waited_for(server):
    wrong = server.environment["DATABASE_URL"].replace("@", "x@")
    done = server.run("worker", DATABASE_URL=wrong)
    assert done.returncode
    assert "password authentication failed" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_connection_gives_up_on_silence(cleanup, settings):
    proxy = Proxy(DATABASE_URL, cleanup)
    settings.DATABASE_URL, settings.DATABASE_SECONDS = proxy.url, 0.3
    with connections.outside_the_pool() as own:
        assert not connections.is_shared(own)
        with own.waiting(0):
            own.execute("SELECT pg_sleep(0.5)")
        proxy.resume(losing=True)
        with pytest.raises(psycopg.OperationalError, match="did not answer within"):
            own.execute("SELECT 1")
        assert own.closed
