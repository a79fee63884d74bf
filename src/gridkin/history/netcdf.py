"""The one module that touches netCDF.

h5netcdf defines a file's variables, in memory, and h5py fills and reads it. h5py is safe among threads, and takes
chunks that ISA-L has already compressed. That is several times faster than zlib, runs on many cores, and leaves an
ordinary netCDF4 file. Nothing here needs file locks, which many cluster file systems lack.
"""

import errno
import hashlib
import io
import math
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import h5py
import numpy as np
from isal import isal_zlib
from numpy.typing import ArrayLike, NDArray

from gridkin.core import limits
from gridkin.core.atomic import replacing
from gridkin.core.errors import Refusal
from gridkin.history.layout import Layout, MemorySink

if TYPE_CHECKING:
    import xarray as xr

Opened = TypeVar("Opened")
_BAD_CHUNK: type[Exception] = isal_zlib.error  # type: ignore[assignment]
_FOR_PEOPLE = ("Conventions", "title", "source", "history", "_NCProperties")  # attributes that are not worth reading
_CHUNK_ROWS = 1024
_BUFFERED_BYTES = 2**20
_EMPTY_FILES: dict[object, bytes] = {}  # by layout
_MOST_EMPTY_FILES = 16


def _attribute(value: Any) -> Any:
    """An attribute as the netCDF library stores it: text of a fixed length, and arrays of numbers."""
    if isinstance(value, str):
        return np.array(text := value.encode(), h5py.string_dtype("utf-8", len(text) or 1))
    return np.atleast_1d(value)


def _write_attributes(owner: h5py.HLObject, attrs: Mapping[str, Any]) -> None:
    stored = owner.attrs
    for name, value in attrs.items():
        stored[name] = _attribute(value)


def _define_variable(file: Any, layout: Layout, name: str) -> None:
    dims, dtype, _, values = variable = layout.variables[name]
    for dim, length in zip(dims, (None,) if values is None else values.shape, strict=False):
        if dim not in file.dimensions:
            file.dimensions[dim] = length
    # With a fill value, readers would hide the cells or counts that happen to equal it.
    options: dict[str, Any] = {"fill_time": "never"}
    if values is None:
        chunks = (1 if variable.holds_frames else _CHUNK_ROWS, *layout.row_shape(name))
        options |= {
            "compression": "gzip",
            "compression_opts": 1,
            "shuffle": not variable.holds_frames,
            "chunks": chunks,
        }
    elif values.ndim >= 2:
        options |= {"compression": "gzip", "compression_opts": 1, "shuffle": name == "edges"}
    elif dtype.kind == "U":  # CF wants labels as characters; xarray reads them back as an index of strings
        letters = np.char.encode(values)
        file.dimensions[f"{name}_letter"] = letters.itemsize
        dims, dtype = (*dims, f"{name}_letter"), np.dtype("S1")
        options["data"] = letters.view(dtype).reshape(len(values), -1)
    else:
        options["data"] = values
    if values is not None and values.ndim == 1 and len(values) > limits.SIDE:  # of a large network
        options |= {"compression": "gzip", "compression_opts": 1, "shuffle": True}
    file.create_variable(name, dims, dtype, **options)


def _define(layout: Layout) -> bytes:
    """A file with the layout's axes, and with no rows, no links and no lattice."""
    import h5netcdf

    with h5netcdf.File(content := io.BytesIO(), "w") as file:
        for name in layout.variables:
            _define_variable(file, layout, name)
    with h5py.File(content, "r+") as file:
        _write_attributes(file, layout.attrs)
        for name, variable in layout.variables.items():
            _write_attributes(
                file[name], variable.attrs | ({"_Encoding": "utf-8"} if variable.dtype.kind == "U" else {})
            )
    return content.getvalue()


def _as_key(values: NDArray[Any] | None) -> object:
    """What an empty file takes from a variable's values: all of an axis, and only the shape of a table."""
    if values is None:
        return None
    return values.shape if values.ndim > 1 else hashlib.sha256(values.tobytes()).digest()


def _empty_file(layout: Layout) -> bytes:
    """Defining the variables takes longer than a small run, and the runs of a study share them. So it is done once."""
    key = (
        repr(layout.attrs),
        *(
            (name, dims, dtype, repr(attrs), _as_key(values))
            for name, (dims, dtype, attrs, values) in layout.variables.items()
        ),
    )
    if (empty := _EMPTY_FILES.get(key)) is None:
        if len(_EMPTY_FILES) >= _MOST_EMPTY_FILES:
            _EMPTY_FILES.clear()
        empty = _EMPTY_FILES[key] = _define(layout)
    return empty


class FileSink:
    """Writes whole chunks, already compressed: a frame, or `_CHUNK_ROWS` rows of any other variable."""

    def __init__(self, file: h5py.File, layout: Layout) -> None:
        self._layout = layout
        growing = [name for name, variable in layout.variables.items() if variable.values is None]
        self._datasets = {name: h5py.h5d.open(file.id, name.encode()) for name in growing}
        self._lengths = dict.fromkeys(growing, 0)
        self._waiting: dict[str, list[Any]] = {}
        self._waiting_bytes = 0

    def _wait(self, name: str, part: Any, size: int) -> None:
        self._waiting.setdefault(name, []).append(part)
        self._waiting_bytes += size + 128
        if self._waiting_bytes > _BUFFERED_BYTES:
            self.flush(finish=False)

    def append(self, name: str, rows: ArrayLike) -> None:
        rows = np.asarray(rows, self._layout.variables[name].dtype)
        self._wait(name, rows, rows.nbytes)

    def pack(self, frame: NDArray[Any]) -> bytes:
        """Make a frame ready for `append_frame`. Several threads may call this at once."""
        return isal_zlib.compress(np.ascontiguousarray(frame).data.cast("B"), 1)

    def append_frame(self, name: str, packed: bytes) -> None:
        self._wait(name, packed, len(packed))

    def _pack_rows(self, rows: NDArray[Any]) -> bytes:
        """HDF5's shuffle filter puts the first bytes of all values first, then their second bytes, and so on."""
        chunk = np.zeros((_CHUNK_ROWS, *rows.shape[1:]), rows.dtype)
        chunk[: len(rows)] = rows
        return self.pack(chunk.view(np.uint8).reshape(-1, rows.itemsize).T)

    def flush(self, *, finish: bool) -> None:
        """Rows that do not fill a chunk go on waiting, unless the file is finished."""
        waiting, self._waiting, self._waiting_bytes = self._waiting, {}, 0
        for name, parts in waiting.items():
            if isinstance(parts[0], bytes):
                count, chunks = len(parts), dict(enumerate(parts))
            else:
                rows = np.concatenate(parts)
                count = len(rows) if finish else len(rows) - len(rows) % _CHUNK_ROWS
                chunks = {at: self._pack_rows(rows[at : at + _CHUNK_ROWS]) for at in range(0, count, _CHUNK_ROWS)}
                self._waiting[name] = [rows[count:].copy()]
            dataset, start, row_shape = self._datasets[name], self._lengths[name], self._layout.row_shape(name)
            self._lengths[name] += count
            dataset.set_extent((self._lengths[name], *row_shape))
            for at, packed in chunks.items():
                dataset.write_direct_chunk((start + at, *(0 for _ in row_shape)), packed)


@contextmanager
def writing(path: Path, layout: Layout) -> Iterator[FileSink]:
    """A new file at `path`, which should be a draft: see `atomic`."""
    try:
        path.write_bytes(_empty_file(layout))
        file = h5py.File(path, "r+", locking=False, rdcc_nbytes=0)
        try:
            _write_attributes(file, layout.run_attrs)
            for name, variable in layout.variables.items():
                if variable.values is not None and variable.values.ndim > 1:
                    file[name][...] = variable.values
            sink = FileSink(file, layout)
            yield sink
            sink.flush(finish=True)
        except BaseException:
            with suppress(OSError, RuntimeError):  # the first failure is the one to report
                file.close()
            raise
        file.close()
    except (OSError, RuntimeError) as error:  # HDF5 does not always name the cause
        cause = errno.ENOSPC if shutil.disk_usage(path.parent).free == 0 else getattr(error, "errno", errno.EIO)
        raise OSError(cause, str(error)) from error


def save(finished: MemorySink, path: Path) -> None:
    """Write what was recorded in memory."""
    with replacing(path) as draft, writing(draft, finished.layout) as sink:
        for name, values in finished.values().items():
            if finished.layout.variables[name].holds_frames:
                for frame in values:
                    sink.append_frame(name, sink.pack(frame))
            elif finished.layout.variables[name].values is None:
                sink.append(name, values)


def _opened(open_file: Callable[..., Opened]) -> Opened:
    """Open a file with HDF5's usual locking, or else with none, for a file system that has no locks.

    The usual comes first because HDF5 refuses a file that this process has open with the other setting.
    """
    try:
        return open_file()
    except BlockingIOError:  # a writer holds the lock
        raise
    except OSError:
        return open_file(locking=False)


class FileSource:
    """An open file. It stays whole even if another is put in its place, and threads may share it."""

    def __init__(self, path: Path, name: str | None = None) -> None:
        self.name = name or str(path)
        self._datasets: dict[str, h5py.Dataset | None] = {}
        self._packed: set[str] = set()
        if not path.is_file():
            raise Refusal(f"{self.name}: {'not a file' if path.exists() else 'no such file'}")
        with self._guard():
            if not h5py.is_hdf5(path):
                raise Refusal(f"{self.name}: not a netCDF4 file")
            self._file = _opened(lambda **locking: h5py.File(path, "r", **locking))
            attrs = self._file.attrs
            self.attrs: Mapping[str, Any] = {key: _plain(attrs[key]) for key in attrs if key not in _FOR_PEOPLE}

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except Refusal:
            raise
        except BlockingIOError as error:
            raise Refusal(f"{self.name}: another program has it open for writing; close it there") from error
        except (OSError, RuntimeError, LookupError, ValueError, TypeError, _BAD_CHUNK) as error:
            if number := getattr(error, "errno", None):  # the system's trouble, and not the file's
                raise Refusal(f"{self.name}: {os.strerror(number)}") from error
            raise Refusal(f"{self.name}: the file is damaged or cut short") from error

    def _dataset(self, name: str) -> h5py.Dataset | None:
        """HDF5 lets a variable point into another file. A file that someone was sent must not read others."""
        if name not in self._datasets:
            found = self._file[name] if isinstance(self._file.get(name, getlink=True), h5py.HardLink) else None
            plain = isinstance(found, h5py.Dataset) and not found.is_virtual and not found.external
            if plain and _holds_packed_frames(found):
                self._packed.add(name)
            self._datasets[name] = found if plain else None
        return self._datasets[name]

    def shape(self, name: str) -> tuple[int, ...] | None:
        """None if there is no such variable."""
        with self._guard():
            return None if (dataset := self._dataset(name)) is None else dataset.shape

    def read(self, name: str, rows: int | slice = slice(None)) -> NDArray[Any]:
        with self._guard():
            if (dataset := self._dataset(name)) is None:
                raise KeyError(name)
            if isinstance(rows, int) and name in self._packed:
                skipped, packed = dataset.id.read_direct_chunk((rows,) + (0,) * (dataset.ndim - 1))
                size = math.prod(dataset.shape[1:]) * dataset.dtype.itemsize
                inflater = isal_zlib.decompressobj()
                raw = packed if skipped else inflater.decompress(packed, size + 1)
                if not (skipped or inflater.eof):  # only then has the checksum been compared
                    raise ValueError(name)
                return np.frombuffer(raw, dataset.dtype).reshape(dataset.shape[1:]).copy()
            return np.asarray(dataset[rows])

    def close(self) -> None:
        self._file.close()


def content_of(path: Path) -> str | None:
    """`cube`, `summary` or words for any other netCDF file, and None for a file that is not netCDF."""
    with path.open("rb") as file:
        classic = file.read(4) in (b"CDF\x01", b"CDF\x02", b"CDF\x05")
    if not (classic or h5py.is_hdf5(path)):
        return None
    found = None
    if not classic:
        try:
            with closing(FileSource(path)) as source:
                found = str(source.attrs.get("gridkin_content"))
        except Refusal:
            return "netCDF file that cannot be read"
    return found if found in ("cube", "summary") else "netCDF file of another kind"


def _holds_packed_frames(dataset: h5py.Dataset) -> bool:
    """False for a cube that another program has saved again in its own way."""
    one_frame = dataset.ndim > 1 and dataset.chunks == (1, *dataset.shape[1:]) and dataset.dtype.kind in "uf"
    return one_frame and dataset.compression == "gzip" and not dataset.shuffle and not dataset.fletcher32


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic) and value.size == 1:
        value = value.item()
    return value.decode() if isinstance(value, bytes) else value


def open_dataset(path: Path) -> "xr.Dataset":
    """Its variables are read only when they are used."""
    import xarray as xr

    return _opened(lambda **locking: xr.open_dataset(path, engine="h5netcdf", driver_kwds=locking or None))


def save_dataset(dataset: "xr.Dataset | xr.DataTree", path: Path) -> None:
    content = dataset.to_netcdf(engine="h5netcdf")
    with replacing(path) as draft:
        draft.write_bytes(content)


def open_groups(path: Path) -> dict[str, "xr.Dataset"]:
    """Each group of a small file, by its path, read whole."""
    import xarray as xr

    with xr.open_datatree(io.BytesIO(path.read_bytes()), engine="h5netcdf") as tree:
        return {node.path: node.to_dataset().load() for node in tree.subtree}
