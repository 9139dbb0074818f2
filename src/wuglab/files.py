"""Writes a file whole or not at all, and notes which files are read, so that none is lost."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from pathlib import Path

from wuglab.errors import InputError, ServiceError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

FileDigests = dict[Path, str | None]
"""The SHA-256 of each file that was read, or None where there was none to read."""

_files_read: ContextVar[FileDigests] = ContextVar("files_read")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give the path of a draft to write, which takes the place of `path` if the block succeeds.

    The draft has the same name, in a temporary folder. An earlier file keeps its permissions, and
    a symbolic link is written through. A pipe or a device is written to directly.
    """
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path}: this should be a file in a folder that exists.")
    if path.exists() and not path.is_file():
        yield path
        return
    target = path.resolve()
    if not all(os.access(part, os.W_OK) for part in (target.parent, target) if part.exists()):
        raise InputError(f"{path} cannot be written, since it or its folder is read-only.")
    try:
        with tempfile.TemporaryDirectory(prefix=".wuglab", dir=target.parent) as folder:
            draft = Path(folder) / path.name
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())  # a network disk may only now say that it is full
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        kept = " The earlier file is unchanged." if target.exists() else ""
        raise ServiceError(
            f"{path} was not written, since the disk is full. Free some space and try again.{kept}"
        ) from None


def write_whole(path: Path, content: str | bytes) -> None:
    """Write bytes, or text as UTF-8, through `replacing`."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def files_read() -> Iterator[FileDigests]:
    """Collect the files that `note_read` is given within the block."""
    token = _files_read.set(digests := FileDigests())
    try:
        yield digests
    finally:
        _files_read.reset(token)


def note_read(path: Path, content: bytes | None) -> None:
    """Note what a file held, or that it was looked for in vain.

    No output is then written over it, and a later run can tell whether it has changed.
    """
    if _files_read.get(None) is not None:
        note_digests({path.absolute(): None if content is None else sha256(content).hexdigest()})


def note_digests(read: FileDigests) -> None:
    """Add files to those that are being collected. The first reading of a file counts."""
    if (digests := _files_read.get(None)) is not None:
        digests |= {path: digests.get(path) or digest for path, digest in read.items()}
