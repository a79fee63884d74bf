"""A dataset that is written as it grows, to memory or to a file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

if TYPE_CHECKING:
    import xarray as xr


class Variable(NamedTuple):
    dims: tuple[str, ...]
    dtype: np.dtype[Any]
    attrs: dict[str, Any]
    values: NDArray[Any] | None = None  # None if it grows along its first dimension

    @property
    def holds_frames(self) -> bool:
        return self.dims[1:2] in (("y",), ("node",))


@dataclass
class Layout:
    attrs: dict[str, Any]  # those that many runs share
    run_attrs: dict[str, Any]
    variables: dict[str, Variable] = field(default_factory=dict)

    def axis(self, name: str, description: str, labels: Sequence[Any] | NDArray[Any]) -> None:
        values = np.asarray(labels)
        self.variables[name] = Variable((name,), values.dtype, {"long_name": description}, values)

    def add(self, name: str, dims: tuple[str, ...], dtype: DTypeLike, description: str, **attrs: Any) -> None:
        """A variable that grows. Its other dimensions are axes."""
        self.variables[name] = Variable(dims, np.dtype(dtype), {"long_name": description, "units": "1", **attrs})

    def row_shape(self, name: str) -> tuple[int, ...]:
        return tuple(np.size(self.variables[dim].values) for dim in self.variables[name].dims[1:])  # type: ignore[arg-type]


class MemorySink:
    """Like `netcdf.FileSink`, but it keeps what it is given."""

    def __init__(self, layout: Layout, frames: int = 0) -> None:
        self.layout, self._frame_count, self._filled = layout, frames, Counter[str]()
        self._parts: dict[str, list[NDArray[Any]]] = {name: [] for name in layout.variables}

    def append(self, name: str, rows: ArrayLike) -> None:
        self._parts[name].append(np.asarray(rows, self.layout.variables[name].dtype))

    def pack(self, frame: NDArray[Any]) -> NDArray[Any]:
        return frame

    def append_frame(self, name: str, packed: NDArray[Any]) -> None:
        if not self._parts[name]:
            shape = self._frame_count, *self.layout.row_shape(name)
            self._parts[name].append(np.empty(shape, self.layout.variables[name].dtype))
        self._parts[name][0][self._filled[name]] = packed
        self._filled[name] += 1

    def values(self) -> dict[str, NDArray[Any]]:
        parts = {
            name: self._parts[name] if variable.values is None else [variable.values]
            for name, variable in self.layout.variables.items()
        }
        return {name: arrays[0] if len(arrays) == 1 else np.concatenate(arrays) for name, arrays in parts.items()}

    def source(self) -> "MemorySource":
        return MemorySource(self.values(), self.layout.attrs | self.layout.run_attrs)

    def dataset(self) -> "xr.Dataset":
        import xarray as xr  # slow to import, and the command line never needs it

        values = self.values()
        variables = {name: (v.dims, values[name], v.attrs) for name, v in self.layout.variables.items()}
        return xr.Dataset(variables, attrs=self.layout.attrs | self.layout.run_attrs)


class MemorySource:
    """Like `netcdf.FileSource`, but it reads arrays, or the variables of an xarray Dataset."""

    name = "the dataset"

    def __init__(self, variables: Mapping[Any, Any], attrs: Mapping[str, Any]) -> None:
        self._variables, self.attrs = variables, attrs

    def shape(self, name: str) -> tuple[int, ...] | None:
        return self._variables[name].shape if name in self._variables else None

    def read(self, name: str, rows: int | slice = slice(None)) -> NDArray[Any]:
        return np.asarray(self._variables[name][rows])

    def close(self) -> None:
        """A Dataset is its owner's to close."""
