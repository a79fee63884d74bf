"""A stored summary, with its ragged distributions read a part at a time."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from gridkin.errors import Refusal
from gridkin.lattice.geometry import Counts
from gridkin.recipe import model_of
from gridkin.storage.cube import open_source, stored_scenario
from gridkin.storage.layout import Source
from gridkin.summaries.outcome import Outcome
from gridkin.summaries.summary import cluster_kinds

if TYPE_CHECKING:
    import xarray as xr

Columns = dict[str, NDArray[Any]]
_ROWS = 2**16  # read at once


class Summary:
    def __init__(self, origin: "Path | xr.Dataset | Source") -> None:
        self._source = open_source(origin, "summary")
        self.attrs, self.read = self._source.attrs, self._source.read
        self.outcome = Outcome(self.attrs["outcome"], self.attrs.get("outcome_generation"), self.attrs.get("period"))
        self.model = model_of(stored_scenario(self._source))

    @cached_property
    def generations(self) -> Counts:
        return self.read("generation")

    def _index(self, generation: int) -> int:
        index = int(np.searchsorted(self.generations, generation))
        if index == len(self.generations) or self.generations[index] != generation:
            raise Refusal(f"generation: {generation} is not recorded in {self._source.name}")
        return index

    def _ragged(self, lengths: str, names: tuple[str, str], generation: int | None) -> Iterator[tuple[Counts, ...]]:
        """Blocks of rows: the flat index in `lengths` that each belongs to, then the two variables."""
        edges = np.concatenate([[0], self.read(lengths).cumsum()])
        if (edges[-1],) != self._source.shape(names[0]) or (np.diff(self.generations) <= 0).any():
            raise Refusal(f"{self._source.name}: its distributions need the whole summary, not a selection from it")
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
        kinds = np.array(cluster_kinds(self.model))
        for owners, sizes, counts in self._ragged("size_rows", ("cluster_size", "clusters_of_size"), generation):
            index, kind = np.divmod(owners, len(kinds))
            yield {"generation": self.generations[index], "kind": kinds[kind], "size": sizes, "count": counts}

    def _genomes(self, generation: int | None = None) -> Iterator[tuple[Counts, ...]]:
        if not self.model.has_genomes:
            raise Refusal(f"{self._source.name}: the {self.model.scenario.model} model has no genomes")
        return self._ragged("genome_rows", ("genome_code", "genome_count"), generation)

    def genomes(self, generation: int | None = None) -> Iterator[Columns]:
        """Blocks of the table `generation, genome, count`, for one generation or for all."""
        for index, codes, counts in self._genomes(generation):
            yield {"generation": self.generations[index], "genome": self.model.names_of(codes), "count": counts}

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
        model = self.model
        columns: dict[str, list[str]] = {
            "generation": ["generation"],
            "population": [kind.name for kind in model.kinds],
            model.headline: [model.headline],
            "transitions": list(model.transitions),
        }
        if self._source.shape("connectivity"):
            columns["connectivity"] = ["connectivity"]
        for name in ("cluster_count", "mean_cluster_size", "largest_cluster"):
            columns[name] = [f"{name}_{kind}" for kind in cluster_kinds(model)]
        columns |= {name: [name] for name in ("leading_genome", "leading_share") if model.has_genomes}
        columns |= {name: [f"{name}_{label}" for label in m.labels] or [name] for name, m in model.measures.items()}
        for first in range(0, len(self.generations), _ROWS // 16):
            block: Columns = {}
            for name, headers in columns.items():
                if headers:
                    values = self.read(name, slice(first, first + _ROWS // 16)).reshape(-1, len(headers))
                    block |= dict(zip(headers, values.T, strict=True))
            if model.has_genomes:
                block["leading_genome"] = np.where(block["leading_genome"], model.names_of(block["leading_genome"]), "")
            yield block

    def read_everything(self) -> None:
        """Refuses a damaged summary, since each part of a file has a checksum."""
        for _ in chain(self.series(), self.cluster_sizes(), self._genomes() if self.model.has_genomes else ()):
            pass

    def close(self) -> None:
        self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
