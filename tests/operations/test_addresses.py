import pytest
from django.core.exceptions import ImproperlyConfigured

from mnemogate.config.addresses import check_database, check_own, check_redis


@pytest.mark.parametrize("password", ["hush%", "hu sh", "12/hush", "hush?", "hush#", "hush@hush"])
@pytest.mark.parametrize(
    ("check", "scheme"), [(check_database, "postgres"), (check_redis, "redis")]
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
        (check_redis, "redis://redis.test/zero", "number"),
        (check_database, "postgres://db.test:abc/x", "port"),
    ],
)
def test_a_refusal_names_the_part(check, address, cause):
    with pytest.raises(ImproperlyConfigured, match=cause):
        check(address)


def test_sound_addresses_pass():
    for check, address in [
        (check_own, "http://[::1]:8000"),
        (check_redis, "rediss://:a%40b@redis.test:6380/2?ssl_cert_reqs=required"),
        (check_database, "postgresql:///gate?host=/run/postgresql"),
        (check_database, "postgres://me:a%2Fb@db.test/gate?sslmode=verify-full"),
    ]:
        assert check(address) is None
