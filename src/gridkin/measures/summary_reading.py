"""A stored summary, with its ragged distributions read a part at a time."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridkin.core.errors import Refusal
from gridkin.core.geometry import Counts
from gridkin.history.cube import Cube
from gridkin.history.stored import Origin, Stored
from gridkin.measures.outcome import Outcome
from gridkin.models.model import Model

Columns = dict[str, NDArray[Any]]
_ROWS = 2**16  # read at once


def _headers(model: Model) -> dict[str, list[str]]:
    """The columns of the series, by the variable that holds them."""
    codes, measures = model.codes, model.measures
    headers = {
        "generation": ["generation"],
        "population": list(codes.kinds),
        **{name: [name] for name in measures.level_names},
        "transitions": codes.transitions,
        "connectivity": ["connectivity"],
    }
    for name in ("cluster_count", "mean_cluster_size", "largest_cluster"):
        headers[name] = [f"{name}_{kind}" for kind in measures.cluster_kinds]
    own = {name: measure for name, measure in measures.possible_variables.items() if not measure.is_ragged}
    headers |= {name: measure.columns(name) for name, measure in own.items()}
    return headers


def numeric_columns(model: Model) -> list[str]:
    """The measures of the series that can be averaged."""
    left_out = {
        "generation",
        "connectivity",
        *(name for name, one in model.measures.variables.items() if one.holds_codes),
    }
    return [column for name, columns in _headers(model).items() if name not in left_out for column in columns]


class Summary(Stored):
    def __init__(self, origin: Origin) -> None:
        super().__init__(origin, "summary")
        self.read, self.model = self._source.read, self._read_model()
        self.outcome = Outcome(self.attrs["outcome"], self.attrs.get("outcome_generation"), self.attrs.get("period"))

    @cached_property
    def generations(self) -> Counts:
        return self.read("generation")

    def describes(self, cube: Cube) -> bool:
        is_same_run = self.model.scenario == cube.scenario and self.attrs.get("edits") == cube.attrs["edits"]
        return is_same_run and int(self.generations[-1]) == cube.last

    def _index(self, generation: int) -> int:
        index = int(np.searchsorted(self.generations, generation))
        if index == len(self.generations) or self.generations[index] != generation:
            raise Refusal(f"generation: {generation} is not recorded in {self.name}")
        return index

    def _ragged(self, lengths: str, names: tuple[str, str], generation: int | None) -> Iterator[tuple[Counts, ...]]:
        """Blocks of rows: the flat index in `lengths` that each belongs to, then the two variables."""
        edges = np.concatenate([[0], self.read(lengths).cumsum()])
        if (edges[-1],) != self._source.shape(names[0]) or (np.diff(self.generations) <= 0).any():
            raise Refusal(f"{self.name}: its distributions need the whole summary, not a selection from it")
        start, stop = 0, int(edges[-1])
        if generation is not None:
            per_generation, index = (len(edges) - 1) // len(self.generations), self._index(generation)
            start, stop = int(edges[index * per_generation]), int(edges[(index + 1) * per_generation])
        for first in range(start, max(stop, start + 1), _ROWS):
            rows = slice(first, min(first + _ROWS, stop))
            owners = np.searchsorted(edges, np.arange(rows.start, rows.stop), side="right") - 1
            yield owners, *(self.read(name, rows).astype(np.int64) for name in names)

    def cluster_sizes(self, generation: int | None = None) -> Iterator[Columns]:
        """Blocks of the table `generation, kind, size, count`, for one generation or for all."""
        kinds = np.array(self.labels("cluster_kind"))
        for owners, sizes, counts in self._ragged("size_rows", ("cluster_size", "clusters_of_size"), generation):
            index, kind = np.divmod(owners, len(kinds))
            yield {"generation": self.generations[index], "kind": kinds[kind], "size": sizes, "count": counts}

    def _genomes(self, generation: int | None = None) -> Iterator[tuple[Counts, ...]]:
        if self._source.shape("genome_rows") is None:
            raise Refusal(f"{self.name}: the {self.model.scenario.model} model has no genomes")
        return self._ragged("genome_rows", ("genome_code", "genome_count"), generation)

    def genomes(self, generation: int | None = None) -> Iterator[Columns]:
        """Blocks of the table `generation, genome, count`, for one generation or for all."""
        for index, codes, counts in self._genomes(generation):
            yield {"generation": self.generations[index], "genome": self.model.codes.names_of(codes), "count": counts}

    def commonest_codes(self, count: int) -> Counts:
        """The genomes that reached the largest populations, largest first."""
        leaders, peaks = np.zeros(0, np.int64), np.zeros(0, np.int64)
        for _, codes, counts in self._genomes():
            contends = counts >= (peaks[-1] if len(peaks) == count else 0)
            codes, counts = np.concatenate([leaders, codes[contends]]), np.concatenate([peaks, counts[contends]])
            order = np.lexsort((codes, -counts))
            best = order[np.sort(np.unique(codes[order], return_index=True)[1])[:count]]
            leaders, peaks = codes[best], counts[best]
        return leaders

    def genome_shares(self, wanted: Counts) -> NDArray[np.float64]:
        """(generation, genome): each one's share of the living cells, and 0 where none lives."""
        table, order = np.zeros((len(self.generations), len(wanted))), np.argsort(wanted)
        for index, codes, counts in self._genomes():
            keep = np.isin(codes, wanted)
            table[index[keep], order[np.searchsorted(wanted, codes[keep], sorter=order)]] = counts[keep]
        shares: NDArray[np.float64] = table / np.maximum(self.read("population")[:, 1:].sum(axis=1, keepdims=True), 1)
        return shares

    def series(self) -> Iterator[Columns]:
        """Blocks of the table with a row for each recorded generation, and a column for each measure."""
        headers, codes, own = _headers(self.model), self.model.codes, self.model.measures.variables
        for first in range(0, len(self.generations), _ROWS // 16):
            block: Columns = {}
            for name in filter(self._source.shape, headers):
                values = self.read(name, slice(first, first + _ROWS // 16))
                if name in own and own[name].holds_codes:
                    values = np.where(values, codes.names_of(values), "")
                block |= dict(zip(headers[name], values.reshape(-1, len(headers[name])).T, strict=True))
            yield block

    def column(self, name: str) -> NDArray[Any]:
        """One of `numeric_columns`."""
        variable, columns = next(item for item in _headers(self.model).items() if name in item[1])
        return self.read(variable).reshape(-1, len(columns))[:, columns.index(name)]

    def tables(self) -> dict[str, Iterator[Columns]]:
        """The blocks of each table that it has, by the table's name."""
        tables = {"series": self.series(), "cluster_sizes": self.cluster_sizes()}
        return tables | {"genomes": self.genomes()} if self._source.shape("genome_rows") else tables

    def read_everything(self) -> None:
        """Refuses a damaged summary, since each part of a file has a checksum."""
        for _ in chain(*self.tables().values()):
            pass
