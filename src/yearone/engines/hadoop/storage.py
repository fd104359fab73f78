"""The files of one home on Hadoop's side: in HDFS or, for Hadoop's local mode, in a folder."""

import logging
import shutil
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from typing import IO, Protocol

import hdfs
import requests
import urllib3
from tenacity import Retrying, retry_if_exception, stop_after_attempt, stop_before_delay, wait_fixed

from yearone.engines.hadoop.settings import PREFIX, HadoopSettings
from yearone.home import Home
from yearone.support.atomic import remove, replacing
from yearone.support.digests import digest_of
from yearone.support.errors import SettingsError, YearoneError
from yearone.support.files import entries

type Content = Callable[[], Iterable[bytes]]
"""Yields a file's bytes, afresh for each attempt to write it."""

TIMEOUT_SECONDS, PATIENCE_SECONDS = 20, 25
BLOCK_BYTES = 256 << 20
"""More than any split, so that each lies whole on the nodes that have it."""

_FAULTS = (hdfs.HdfsError, requests.RequestException, urllib3.exceptions.HTTPError)

logging.getLogger("hdfs").setLevel(logging.ERROR)  # Its notes repeat what the messages here say.


class Storage(Protocol):
    def uri(self, path: str) -> str:
        """How Hadoop's programs name a path."""

    def names(self, folder: str) -> list[str]:
        """What a folder holds; nothing if it is absent."""

    def write(self, path: str, content: Content) -> None:
        """The file appears whole or not at all, readable by its owner alone."""

    def fetch(self, path: str, target: IO[bytes]) -> None: ...

    def delete(self, path: str) -> None: ...


def open_storage(settings: HadoopSettings, home: Home) -> Storage:
    if settings.local:
        return Folder(home.path / "hadoop-local")
    # A folder for each home, since each prunes its own lake.
    root = settings.root or f"/user/{settings.user}/yearone"
    return Hdfs(settings, f"{root.rstrip('/')}/{digest_of(bytes(home.path))[:12]}")


class Hdfs:
    def __init__(self, settings: HadoopSettings, root: str) -> None:
        self.namenodes, self.root = str(settings.namenodes), root
        urls = ";".join(url.strip() for url in self.namenodes.split(","))
        timeout = TIMEOUT_SECONDS / (urls.count(";") + 1)
        if settings.kerberos:
            try:
                from hdfs.ext.kerberos import KerberosClient
            except ImportError:
                raise SettingsError(
                    f"{PREFIX}KERBEROS needs the extra `kerberos`: pip install '.[kerberos]'."
                ) from None
            self.client = KerberosClient(urls, root=root, timeout=timeout)
        else:
            self.client = hdfs.InsecureClient(urls, settings.user, root=root, timeout=timeout)
        self._try(lambda: self.client.makedirs(root, permission="700"))
        self._try(lambda: self.client.set_permission(root, "700"))

    def uri(self, path: str) -> str:
        return f"hdfs://{self.root}/{path}"

    def names(self, folder: str) -> list[str]:
        client = self.client
        return self._try(lambda: client.list(folder) if client.status(folder, False) else [])

    def write(self, path: str, content: Content) -> None:
        def upload() -> None:
            draft = f"{path}.{uuid.uuid4().hex}.partial"
            self.client.makedirs(str(PurePosixPath(path).parent), permission="700")
            self.client.write(draft, iter(content()), permission="600", blocksize=BLOCK_BYTES)
            try:
                self.client.rename(draft, path)
            except hdfs.HdfsError:
                # A name stands for its content, so a file that is there already will do.
                self.client.status(path)
                self.client.delete(draft)

        self._try(upload)

    def fetch(self, path: str, target: IO[bytes]) -> None:
        def download() -> None:
            target.seek(0)
            with self.client.read(path) as source:
                shutil.copyfileobj(source, target, 1 << 20)
            if target.tell() != self.client.status(path)["length"]:
                raise hdfs.HdfsError(f"{path} arrived cut short")

        self._try(download)

    def delete(self, path: str) -> None:
        self._try(lambda: self.client.delete(path, recursive=True))

    def _try[Result](self, action: Callable[[], Result]) -> Result:
        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, _FAULTS)),
            stop=stop_after_attempt(8) | stop_before_delay(PATIENCE_SECONDS),
            wait=wait_fixed(1.5),
            reraise=True,
        )
        try:
            return retrying(action)
        except hdfs.HdfsError as error:
            cause = str(error).strip().split("\n")[0]
            raise YearoneError(f"HDFS at {self.namenodes} refused a request: {cause}") from None
        except _FAULTS as error:
            raise YearoneError(
                f"HDFS at {self.namenodes} does not answer ({type(error).__name__}). Check that "
                "the NameNode and the DataNodes are running; for a cluster in the home, with "
                "`yearone cluster status`."
            ) from None


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def uri(self, path: str) -> str:
        return f"file://{self.root / path}"

    def names(self, folder: str) -> list[str]:
        return [path.name for path in entries(self.root / folder)]

    def write(self, path: str, content: Content) -> None:
        (self.root / path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(self.root / path) as draft, draft.open("wb") as file:
            file.writelines(content())

    def fetch(self, path: str, target: IO[bytes]) -> None:
        with (self.root / path).open("rb") as source:
            shutil.copyfileobj(source, target)

    def delete(self, path: str) -> None:
        remove(self.root / path)
