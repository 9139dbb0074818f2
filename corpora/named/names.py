"""Decides whether a dataset's `path` is a name or a file."""

import os
from difflib import get_close_matches
from pathlib import Path

from wuglab.corpora.named import downloads
from wuglab.corpora.named.catalogue import BUNDLE, BUNDLED
from wuglab.corpora.named.origins import PUBLISHED, origin_of
from wuglab.corpora.notes import Notes
from wuglab.corpora.spec import FILE_SETTINGS, DataSpec
from wuglab.corpora.text import resolve
from wuglab.errors import InputError


def locate(spec: DataSpec, base: Path, notes: Notes) -> tuple[DataSpec, Path, str]:
    """Return the settings with a named set's defaults, the file of forms, and the set's credit."""
    name, path = spec.path, resolve(spec.path, base)
    exists = os.path.exists(path)  # noqa: PTH110 (never raises)
    origin = origin_of(name)
    listing = BUNDLED.get(name) or (origin and origin.listing)
    if exists and listing and listing.yields:
        return spec, path, ""
    if name in BUNDLED:
        listing, folder = BUNDLED[name], BUNDLE
    elif origin and (not exists or downloads.is_fetched(origin)):
        listing, folder = origin.listing, downloads.prepared(name, origin)
    elif not exists and name.replace("-", "").isalnum():
        close = get_close_matches(name, [*BUNDLED, *PUBLISHED], n=1)
        hint = f"Did you mean {close[0]!r}?" if close else "`wuglab data list` shows the names."
        raise InputError(f"{path}: there is no such file, and no dataset of that name. {hint}")
    else:
        return spec, path, ""
    if exists and path.is_file():  # UniMorph's files have names such as deu
        notes.add(f"{name} is the dataset of that name. For the file, write ./{name}")
    defaults = {
        setting: str(folder / value) if _names_a_file(setting, value) else value
        for setting, value in listing.settings.items()
        if getattr(spec, setting) == DataSpec.model_fields[setting].default
    }
    for own in ("ratings", "tests"):  # the set's columns are not those of the user's file
        if getattr(spec, own) is not None:
            defaults = {s: v for s, v in defaults.items() if not s.startswith(f"{own}_")}
    # A named set's files are in UTF-8, whatever the user's files beside them are in.
    theirs = [s for s in FILE_SETTINGS if s != "path" and s not in defaults]
    encodings = {s: label for s in theirs if (label := spec.encoding_of(s))}
    defaults["encoding"] = encodings or None
    if spec.features is not None:
        defaults.pop("trigram_limits", None)  # they name the features of the set's own table
        defaults.pop("projections", None)
    return spec.model_copy(update=defaults), folder / listing.settings["path"], listing.notice


def _names_a_file(setting: str, value: object) -> bool:
    return setting in FILE_SETTINGS and isinstance(value, str) and "/" in value
