"""Where archived events lie: a folder, or a bucket through django-storages."""

import gzip
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile, File
from django.core.files.storage import FileSystemStorage, Storage

from audit.errors import Invalid
from audit.files import whole_file

DEFAULT_FOLDER = "archive"


def folder() -> Path | None:
    """The archive's folder, unless it is in a bucket."""
    if settings.AUDIT_ARCHIVE.startswith("s3://"):
        return None
    return Path(settings.DATA_FOLDER) / Path(settings.AUDIT_ARCHIVE or DEFAULT_FOLDER).expanduser()


class Archive:
    """Files of gzipped lines. Storages raise errors of many kinds; here they become one."""

    def __init__(self) -> None:
        local = folder()
        self._storage = _DurableFolder(local, allow_overwrite=True) if local else _bucket()

    def write(self, name: str, lines: Sequence[bytes]) -> None:
        content = gzip.compress(b"".join(line + b"\n" for line in lines), mtime=0)
        try:
            self._storage.save(name, ContentFile(content))
        except Exception as error:
            raise Invalid(f"The archive cannot be written ({_kind(error)}).") from error

    def read(self, name: str) -> list[bytes]:
        try:
            with self._storage.open(name) as file:
                return gzip.decompress(file.read()).split(b"\n")[:-1]
        except Exception as error:
            raise Invalid(f"The archive's file {name} cannot be read ({_kind(error)}).") from error


class _DurableFolder(FileSystemStorage):
    """The rows are deleted next, so the file must be on the disk first."""

    def _save(self, name: str, content: "File[Any]") -> str:
        with whole_file(Path(self.path(name))) as file:
            shutil.copyfileobj(content, file)
        return name


def _bucket() -> Storage:
    given = settings.AUDIT_ARCHIVE_S3
    if not all(given.values()):
        # Left to itself, boto would go looking for credentials and an endpoint on the network.
        raise Invalid(
            "An archive on S3 needs MNEMOGATE_ARCHIVE_ENDPOINT, MNEMOGATE_ARCHIVE_ACCESS_KEY "
            "and MNEMOGATE_ARCHIVE_SECRET_KEY."
        )
    try:
        from botocore.config import Config
        from storages.backends.s3 import S3Storage
    except (ImportError, ImproperlyConfigured):
        raise Invalid("An archive on S3 needs the extra `s3` installed.") from None
    address = urlsplit(settings.AUDIT_ARCHIVE)
    bucket: Storage = S3Storage(
        bucket_name=address.netloc,
        location=address.path.strip("/"),
        session_profile=None,
        security_token=None,
        # With no type of its own, a .gz file would be unpacked on its way back.
        object_parameters={"ContentType": "application/gzip"},
        client_config=Config(
            defaults_mode="legacy",
            connect_timeout=10,
            retries={"max_attempts": 2},
            s3={"addressing_style": "path"},
            request_checksum_calculation="when_required",
        ),
        **given,
    )
    return bucket


def _kind(error: Exception) -> str:
    return getattr(error, "strerror", None) or type(error).__name__
