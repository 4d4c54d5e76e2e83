"""Model files: plain arrays and JSON in one safetensors file."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from lithozone.io.export.atomic import replacing
from lithozone.model import Array, InputError

#: Format 2 added entries, such as the CRS. A method opens a format 1 file by the entries that it lacks.
FORMAT_VERSION = 2
HEADER_START = 8  # bytes, which hold the header's length


@dataclass(frozen=True)
class StoredModel:
    """What a model file holds: the ``task`` (such as tops), the ``method``, JSON ``details`` and named arrays."""

    task: str
    method: str
    details: Mapping[str, Any]
    arrays: Mapping[str, Array]

    def group(self, prefix: str) -> dict[str, Array]:
        """Return the arrays that were stored with ``grouped(prefix, ...)``."""
        start = f"{prefix}/"
        return {name.removeprefix(start): array for name, array in self.arrays.items() if name.startswith(start)}


def grouped(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """Name arrays as members of a group, for storing beside other groups."""
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def check_probe(name: str, arrays: Mapping[str, Array], output: Callable[[Mapping[str, Array], Array], Array]) -> None:
    """Check that arrays copied from another library give, for their ``probe`` rows, the ``expected`` that it gave."""
    if not np.allclose(output(arrays, arrays["probe"]), arrays["expected"], rtol=1e-3, atol=5e-3):
        raise ValueError(f"the arrays of {name} do not predict as the fitted model did")


def write_model(path: str | Path, model: StoredModel, inputs: Iterable[Path] = ()) -> None:
    arrays = {name: np.asarray(array, order="C") for name, array in model.arrays.items()}
    text = json.dumps({"task": model.task, "method": model.method, "details": model.details})
    metadata = {"lithozone_format": str(FORMAT_VERSION), "model": text, "sha256": _digest(text, arrays)}
    with replacing(path, inputs) as scratch:
        scratch.write_bytes(_with_sorted_header(save(arrays, metadata)))


def _with_sorted_header(data: bytes) -> bytes:
    """Put the header's keys in order. safetensors writes them at random, and one seed should give one file."""
    end = HEADER_START + int.from_bytes(data[:HEADER_START], "little")
    header = json.dumps(json.loads(data[HEADER_START:end]), sort_keys=True, separators=(",", ":")).encode()
    header += b" " * (-len(header) % HEADER_START)  # keeps the arrays aligned
    return len(header).to_bytes(HEADER_START, "little") + header + data[end:]


@contextmanager
def reading_model(path: str | Path, task: str | None = None) -> Iterator[StoredModel]:
    """Yield a file's contents. If the block finds them incomplete or inconsistent, the file is called damaged."""
    if not Path(path).is_file():
        raise InputError(f"there is no model file {path}; train a model and save it first")
    try:
        with safe_open(path, framework="numpy") as file:
            metadata = file.metadata() or {}
            if (version := int(metadata["lithozone_format"])) > FORMAT_VERSION:
                raise InputError(f"{path} is from a newer lithozone (model format {version}); upgrade to open it")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a mapping)
        if _digest(metadata["model"], arrays) != metadata["sha256"]:
            raise ValueError("checksum")
        model = StoredModel(**json.loads(metadata["model"]), arrays=arrays)
        if task not in (None, model.task):
            raise InputError(f"{path} is a {model.task} model; a {task} model is needed here")
        yield model
    except InputError:
        raise
    except (SafetensorError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged or is not a lithozone model; restore it or train again") from error


def _digest(text: str, arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256(text.encode())
    for name in sorted(arrays):
        digest.update(f"{name} {arrays[name].dtype} {arrays[name].shape}".encode())
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
