import pytest
from django.core.exceptions import ImproperlyConfigured

from mnemogate.config.addresses import check_database, check_own, checked_redis


@pytest.mark.parametrize("password", ["hush%", "hu sh", "12/hush", "hush?", "hush#", "hush@hush"])
@pytest.mark.parametrize(
    ("check", "scheme"), [(check_database, "postgres"), (checked_redis, "redis")]
)
def test_a_password_that_needs_encoding_is_not_quoted(check, scheme, password):
    with pytest.raises(ImproperlyConfigured, match=r"_URL .* Percent-encode") as refused:
        check(f"{scheme}://me:{password}@db.test/0")
    assert "hu" not in str(refused.value)


@pytest.mark.parametrize(
    ("check", "address", "cause"),
    [
        (check_own, "https://me:hush@gate.test", "no user"),
        (check_own, "https://gate.test/sub", "path"),
        (check_own, "https://gate.test?a=1", "query"),
        (check_own, "https://gate.test:99999", "port"),
        (check_own, "https://[", "host"),
        (checked_redis, "redis://redis.test/zero", "number"),
        (checked_redis, "rediss://redis.test?ssl_cert_reqs=requierd", "ssl_cert_reqs"),
        (checked_redis, "rediss://redis.test?ssl_check_hostname=maybe", "ssl_check_hostname"),
        (checked_redis, "rediss://redis.test?ssl_ca_certs=/no/such.pem", "ssl_ca_certs"),
        (check_database, "postgres://db.test:abc/x", "port"),
    ],
)
def test_a_refusal_names_the_part(check, address, cause):
    with pytest.raises(ImproperlyConfigured, match=cause):
        check(address)


def test_sound_addresses_pass():
    for check, address in [
        (check_own, "http://[::1]:8000"),
        (check_database, "postgresql:///gate?host=/run/postgresql"),
        (check_database, "postgres://me:a%2Fb@db.test/gate?sslmode=verify-full"),
    ]:
        assert check(address) is None
