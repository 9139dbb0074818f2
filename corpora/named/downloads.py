"""The cache of fetched datasets."""

import os
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

import platformdirs

from wuglab.corpora.limits import check_file_size
from wuglab.corpora.named.origin import File, Origin
from wuglab.corpora.named.origins import BASE_URL, PUBLISHED, origin_of
from wuglab.corpora.named.unimorph import whole_language
from wuglab.corpora.text import read_bytes
from wuglab.errors import InputError
from wuglab.validated import unknown

_TIMEOUT_SECONDS = 20


def cache_folder() -> Path:
    if folder := os.environ.get("WUGLAB_CACHE"):
        return Path(folder).expanduser().absolute()
    return platformdirs.user_cache_path("wuglab")


def is_fetched(origin: Origin) -> bool:
    return all((cache_folder() / file.local).is_file() for file in origin.files)


def fetched_languages() -> list[str]:
    return sorted(
        f"unimorph-{file.name}" for file in cache_folder().glob("unimorph/[a-z][a-z][a-z]")
    )


def fetch(name: str, base_url: str | None = None) -> Origin:
    """Download what the cache lacks of a published dataset."""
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
    """Check a dataset's files, however they came into the cache, and return the cache's folder."""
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
        raise InputError(
            f"{target} cannot be written: {error.strerror}. Set WUGLAB_CACHE."
        ) from None


def _is_sound(file: File) -> bool:
    path = cache_folder() / file.local
    if not path.is_file():
        return False
    return file.sha256 is None or sha256(read_bytes(path)).hexdigest() == file.sha256


def _download(file: File, base_url: str) -> str | None:
    """Return why the download failed, if it did. A failure leaves nothing in the cache."""
    url = f"{base_url}/{file.remote}"
    try:
        if file.sha256 is None:  # only UniMorph's files are unpinned
            content = whole_language(Path(file.local).name, lambda ending: _get(url + ending))
        else:
            content = _get(url)
        if content is None:
            return "there is no such file, whole, packed or in parts. Check the name"
        if file.sha256 not in (None, sha256(content).hexdigest()):
            name = Path(file.local).name
            return f"{name} has the wrong checksum. To use a newer version, give its own path"
        _save(cache_folder() / file.local, content)
    except InputError as error:
        return str(error).removesuffix(".")
    return None


def _get(url: str) -> bytes | None:
    """Return what the server sends, or None if it has no such file."""
    import requests

    content = bytearray()
    try:
        with requests.get(url, timeout=_TIMEOUT_SECONDS, stream=True) as response:
            if response.status_code == 404:
                return None
            if not response.ok:
                raise InputError(f"the server answered {response.status_code}")
            for chunk in response.iter_content(1 << 20):
                content += chunk
                check_file_size(url, len(content))
    except requests.RequestException:
        raise InputError(f"{url} did not answer, or broke off") from None
    return bytes(content)
