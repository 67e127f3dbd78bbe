"""The guard is tried on servers that these tests start, and otherwise on address values alone."""

import ssl
import threading
import time
from datetime import UTC, datetime, timedelta
from ipaddress import ip_network

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from memory import limits
from memory.errors import Invalid
from memory.web import allowed_addresses, outbound, signatures
from memory.web.outbound import CallFailed

PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 224.0.0.1
192.0.0.192 168.63.129.16 255.255.255.255 :: ::1 fe80::1%eth0 fd00::1 fec0::1 ff0e::1
::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1"""


def post(url, seconds=5, **options):
    return outbound.post(url, b"{}", {"Authorization": "Bearer hush"}, seconds=seconds, **options)


def test_which_address_values_are_refused():
    def why(host, encrypted=True, allowed=()):
        return allowed_addresses.why_refused(host, encrypted=encrypted, allowed=allowed)

    for host in PRIVATE.split():
        assert allowed_addresses.VARIABLE in why(host), host
    for host in ("8.8.8.8", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8"):
        assert not why(host)
        assert "https" in why(host, encrypted=False)
    allowed = [ip_network("10.2.0.0/16")]
    assert not why("10.2.3.4", False, allowed)
    assert why("10.3.3.4", False, allowed)


@pytest.mark.parametrize(
    "url",
    ["file:///x", "http://", "http://a:hush@h/", "http://h:99999/", "http://h/ x", "http://[", "h"],
)
def test_bad_addresses_are_refused_unquoted(url):
    with pytest.raises(Invalid) as refused:
        allowed_addresses.parse_url(url)
    assert "hush" not in refused.value.detail


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1"])
def test_loopback_is_not_called_unless_allowed(serve, settings, host):
    server = serve(lambda call: {})
    settings.PRIVATE_ENDPOINTS = []
    with pytest.raises(CallFailed, match="private"):
        post(f"http://{host}:{server.server_port}/")
    assert not server.calls


def test_neither_a_redirect_nor_a_proxy_is_used(serve, monkeypatch):
    other = serve(lambda call: {})
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, other.url)
    monkeypatch.setenv("no_proxy", "")

    redirecting = serve(lambda call: call.reply(307, Location=other.url))
    with pytest.raises(CallFailed, match="307"):
        post(redirecting.url)
    assert not other.calls


@pytest.mark.parametrize(("status", "calls"), [(503, 3), (429, 3), (401, 1)])
def test_retries_are_bounded(serve, status, calls):
    server = serve(lambda call: status)
    with pytest.raises(CallFailed, match=str(status)):
        post(server.url)
    assert len(server.calls) == calls


def test_a_retry_can_succeed(serve):
    answers = iter([503, {}])
    assert post(serve(lambda call: next(answers)).url) == b"{}"


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_trickle_runs_out_of_time(serve, start):
    ended = threading.Event()

    def trickle(call):
        call.wfile.write(start)
        for _ in range(200):
            call.wfile.write(b" ")
            time.sleep(0.05)
        ended.set()

    with pytest.raises(CallFailed, match="within"):
        post(serve(trickle).url, 0.3, attempts=1)
    assert not ended.is_set()


def test_sizes_are_limited_and_a_short_reply_is_no_reply(serve):
    server = serve(lambda call: "x" * limits.REPLY_BYTES)
    with pytest.raises(CallFailed, match="reply is over"):
        post(server.url)
    with pytest.raises(CallFailed, match="request would be"):
        outbound.post(server.url, bytes(limits.OUTBOUND_BYTES + 1), {}, seconds=1)
    short = serve(
        lambda c: c.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{}") and None
    )
    with pytest.raises(CallFailed, match="cut short"):
        post(short.url)


def test_tls_needs_a_trusted_certificate_for_the_name(serve, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=test"), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "server.pem"
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    file.write_bytes(certificate.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    port = serve(lambda call: {}, context).server_port

    with pytest.raises(CallFailed, match="not trusted"):
        post(f"https://localhost:{port}/")
    monkeypatch.setattr(outbound, "_tls", lambda: ssl.create_default_context(cafile=file))
    assert post(f"https://localhost:{port}/") == b"{}"
    with pytest.raises(CallFailed, match="not trusted"):
        post(f"https://127.0.0.1:{port}/")


def test_signatures_match_the_standard_s_own_example():
    secret, body = "whsec_" + "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", b'{"test": 2432232314}'
    headers = signatures.headers_for(secret, "msg_p5jXN8AQM9LWM0D4loKWxJek", body, 1614265330)
    assert headers["webhook-signature"] == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
