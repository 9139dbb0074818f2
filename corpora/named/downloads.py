"""The cache of fetched datasets."""

import logging
import os
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

from wuglab.corpora.named.origin import File, Origin
from wuglab.corpora.named.origins import BASE_URL, PUBLISHED, origin_of
from wuglab.corpora.text import read_bytes
from wuglab.errors import InputError
from wuglab.validated import unknown

_TIMEOUT_SECONDS = 20


def cache_folder() -> Path:
    if folder := os.environ.get("WUGLAB_CACHE"):
        return Path(folder).expanduser().absolute()
    import pooch

    return Path(pooch.os_cache("wuglab"))


def is_fetched(origin: Origin) -> bool:
    return all((cache_folder() / file.local).is_file() for file in origin.files)


def fetched_languages() -> list[str]:
    return sorted(
        f"unimorph-{file.name}" for file in cache_folder().glob("unimorph/[a-z][a-z][a-z]")
    )


def fetch(name: str, base_url: str | None = None) -> Origin:
    """Downloads what the cache lacks."""
    origin = origin_of(name)
    if origin is None:
        hint = f" For UniMorph, write unimorph-{name}." if origin_of(f"unimorph-{name}") else ""
        raise InputError(unknown("download", name, [*PUBLISHED, "unimorph-CODE"]) + hint)
    base_url, folder = (base_url or BASE_URL).rstrip("/"), cache_folder()
    for file in origin.files:
        if not _is_sound(file) and (failure := _download(file, base_url)):
            raise InputError(
                f"{name} could not be fetched: {failure}.",
                *(
                    f"Download {base_url}/{other.remote} and save it as {folder / other.local}"
                    for other in origin.files
                    if not _is_sound(other)
                ),
            )
    prepared(name, origin)
    return origin


def prepared(name: str, origin: Origin) -> Path:
    """The cache, with the dataset checked and ready, however its files came there."""
    folder = cache_folder()
    if not is_fetched(origin):
        raise InputError(f"{name} has not been downloaded. Run: wuglab data fetch {name}")
    if changed := [folder / file.local for file in origin.files if not _is_sound(file)]:
        raise InputError(f"{changed[0]} has the wrong checksum. Run: wuglab data fetch {name}")
    for local, derive in origin.derived.items():
        if not (folder / local).exists():
            _save(folder / local, "".join("\t".join(row) + "\n" for row in derive(folder)).encode())
    return folder


def _save(target: Path, content: bytes) -> None:
    """Write a file whole or not at all."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=target.parent, delete=False) as partial:
            partial.write(content)
        Path(partial.name).chmod(0o644)
        Path(partial.name).replace(target)
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror}.") from None


def _is_sound(file: File) -> bool:
    path = cache_folder() / file.local
    if not path.is_file():
        return False
    return file.sha256 is None or sha256(read_bytes(path)).hexdigest() == file.sha256


def _download(file: File, base_url: str) -> str | None:
    """Returns why it failed, if it did. A failure leaves nothing under the file's name."""
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    target = cache_folder() / file.local
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    try:
        pooch.retrieve(
            f"{base_url}/{file.remote}", file.sha256, target.name, target.parent, None, downloader
        )
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", None)
        if status == 404 and file.sha256 is None:
            return "there is no such file. Check the code; a large language may be split or packed"
        return f"the server answered {status}"
    except requests.RequestException:
        return f"{base_url} did not answer, or broke off"
    except OSError as error:
        return f"{target.parent} cannot be written ({error.strerror or error}). Set WUGLAB_CACHE"
    except ValueError:
        return f"{target.name} has the wrong checksum. To use a newer version, give its own path"
    with target.open("rb") as content:
        start = content.read(4096)
    if file.sha256 is None and b"\t" not in start:
        target.unlink()
        return "the server sent something other than a table, perhaps a login page"
    return None
