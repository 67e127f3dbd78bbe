from zipfile import ZipFile

import pytest

from memory.errors import Invalid
from mnemogate.operations.backups import container, encryption

pytestmark = pytest.mark.one_database

WITH_A_SECRET = """
workspaces:
  acme:
    endpoints:
      judge: {url: "https://judge.example/v1", model: small, key: {env: JUDGE_KEY}}
"""


def test_only_the_operators_key_restores_it(installation, tmp_path_factory):
    safe = tmp_path_factory.mktemp("safe")
    keys = [installation.json("keygen", safe / name)["public_key"] for name in ("key", "spare")]
    (described := installation.folder / "acme.yaml").write_text(WITH_A_SECRET)
    installation.environment["JUDGE_KEY"] = "sk-made-up"
    installation.json("apply", described)
    installation.environment["MNEMOGATE_BACKUP_RECIPIENTS"] = ", ".join(keys)
    assert installation.json("backup", safe / "backup")["encrypted"]
    assert b"manifest.json" not in (safe / "backup").read_bytes()
    assert {each.name for each in safe.iterdir()} == {"key", "spare", "backup"}

    installation.json("workspace", "create", "later")
    assert "--identity" in installation.run("restore", safe / "backup").stderr
    installation.environment["MNEMOGATE_SECRET_KEY"] = "another " * 8
    restored = installation.json("restore", safe / "backup", "--identity", safe / "spare")
    assert restored["unreadable_secrets"] == 1
    assert installation.json("audit", "verify", "--workspace", "acme")["ok"]
    assert installation.run("audit", "verify", "--workspace", "later").returncode == 1


@pytest.fixture
def key(tmp_path):
    return encryption.create_key(tmp_path / "key")


@pytest.fixture
def backup(tmp_path, key):
    with container.created(tmp_path / "backup", encryption.recipients_in([key])) as made:
        made.writestr("rules", "Be kind. " * 20_000, compress_type=0)
    return tmp_path / "backup"


def read(backup, key_file):
    with key_file.open("rb") as file:
        identities = encryption.identities_in(file)
    with backup.open("rb") as source, encryption.decrypted(source, identities) as plain:
        return ZipFile(plain).read("rules")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_key_file_is_read_as_editors_and_shells_save_it(backup, tmp_path, encoding):
    text = (tmp_path / "key").read_text().replace("\n", " \r\n\r\n")
    (tmp_path / "saved").write_bytes(text.encode(encoding))
    assert read(backup, tmp_path / "saved").startswith(b"Be kind.")


def test_another_key_and_a_damaged_file_are_refused(backup, tmp_path):
    encryption.create_key(tmp_path / "other")
    with pytest.raises(Invalid, match="No matching keys"):
        read(backup, tmp_path / "other")
    whole = backup.read_bytes()
    for damaged in (whole[:30], whole[:-1], whole[:70_000] + bytes(8) + whole[70_008:]):
        backup.write_bytes(damaged)
        with pytest.raises(Invalid, match="cannot be decrypted"):
            read(backup, tmp_path / "key")


def test_mixed_up_keys_are_told_apart_and_a_secret_is_not_repeated(backup, key, tmp_path):
    secret = (tmp_path / "key").read_text().split()[-1]
    with pytest.raises(Invalid, match="starts with age1") as refusal:
        encryption.recipients_in([secret])
    assert secret not in str(refusal.value)
    (tmp_path / "public").write_text(key)
    with pytest.raises(Invalid, match="no key file"):
        read(backup, tmp_path / "public")
    with pytest.raises(Invalid, match="File exists"):
        encryption.create_key(tmp_path / "key")
    assert secret in (tmp_path / "key").read_text()
