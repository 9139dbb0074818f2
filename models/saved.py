"""Models and snapshots as bytes: safetensors with JSON metadata, so that loading runs no code."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from wuglab import __version__
from wuglab.errors import InputError
from wuglab.models.upgrade import upgrade_from_format_1

FORMAT = 2


@dataclass(frozen=True, eq=False)
class Saved:
    kind: str
    details: dict[str, Any]  # anything that JSON holds
    arrays: dict[str, NDArray[Any]]
    about: dict[str, Any] = field(default_factory=dict)  # added by wuglab, not by the model

    def to_bytes(self) -> bytes:
        values = {"format": FORMAT, "kind": self.kind, "details": self.details}
        header = json.dumps(values | ({"about": self.about} if self.about else {}))
        arrays = {name: np.asarray(array, order="C") for name, array in self.arrays.items()}
        return safetensors.numpy.save(arrays, metadata={"wuglab": header})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = {name: array.copy() for name, array in safetensors.numpy.load(data).items()}
        # The library reads metadata only from files. It is in the JSON after an 8-byte length.
        table = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
        header = json.loads(table["__metadata__"]["wuglab"])
        if header["format"] > FORMAT:
            raise InputError(
                f"this model has format {header['format']}, and wuglab {__version__} reads up to "
                f"format {FORMAT}. Upgrade wuglab."
            )
        parts = header["kind"], header["details"], arrays, header.get("about", {})
        if header["format"] == 1:
            upgrade_from_format_1(*parts)
        return cls(*parts)
