"""Running a study, and opening its results."""

import codecs
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd
import xarray as xr

from gridkin.api.arguments import PathLike
from gridkin.api.runs import simulate
from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.core.progress import progress_bar, shows_bars
from gridkin.history.cube import Cube
from gridkin.history.netcdf import open_dataset
from gridkin.measures.summarizing import summarize_in_memory
from gridkin.studies.figures.naming import name_among, values_among
from gridkin.studies.findings import Findings
from gridkin.studies.folders import FINDINGS, runs_table_in
from gridkin.studies.from_python import write_study
from gridkin.studies.study import find_studies


class StudyResults:
    """A finished study's folder. `runs` has a row for each run, and `varied` names the columns that tell them apart."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()
        self.runs = self._table(runs_table_in(Path(folder)).name)
        self.varied = [str(name) for name in self.runs.columns[: list(self.runs).index("replicate")]]

    def _table(self, name: str) -> pd.DataFrame:
        texts = dict.fromkeys(("run_id", "cube", "summary"), str)
        return pd.read_csv(self.folder / name, keep_default_na=False, na_values=[""], dtype=texts)

    @property
    def means(self) -> pd.DataFrame:
        """Over the replicates of the whole study, with 95% intervals."""
        return self._table("means.csv")

    @property
    def claims(self) -> pd.DataFrame:
        return pd.DataFrame(map(dict, Findings.of(self.folder).claims))

    def __len__(self) -> int:
        return len(self.runs)

    def __repr__(self) -> str:
        return f"<study {self.folder.name}: {len(self):,} runs; varied: {', '.join(self.varied) or 'nothing'}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return (self.folder / "figure.png").read_bytes(), {"width": 720}

    def where(self, values: Mapping[str, Any] | None = None, **more: Any) -> Self:
        """The runs with these values of varied keys, such as `{"payoff.T": 1.4}` or `sweep="curve"`."""
        chosen = copy(self)
        for typed, wanted in {**(values or {}), **more}.items():
            column = chosen.runs[name_among(typed, [*self.varied, "replicate"])]
            known = values_among(typed, [wanted], column.dropna().unique().tolist())
            chosen.runs = chosen.runs[column.isin(known)]
        return chosen

    def cube(self, number: int = 0) -> xr.Dataset:
        """That of one of `runs`. One that is not stored is computed again."""
        row = self.runs.iloc[number]
        return (
            open_dataset(self.folder / row["cube"])
            if isinstance(row["cube"], str)
            else simulate(self.folder, run_id=row["run_id"])
        )

    def _cubes(self) -> Iterator[tuple[int, xr.Dataset]]:
        with progress_bar("runs") as progress:
            for number in range(len(self)):
                with self.cube(number) as cube:
                    yield number, cube
                progress(number + 1, len(self))

    def _by_run(self, parts: list[Any]) -> Any:
        """The runs of one sweep get a dimension for each varied key. Those of several lie along `run`."""
        labels = self.runs[[*self.varied, "replicate"]].dropna(axis=1, how="all")
        joined = xr.concat(
            parts, "run", coords="minimal", compat="override", join="outer", combine_attrs="drop_conflicts"
        )
        if "sweep" in labels and labels["sweep"].nunique() > 1:
            return joined.assign_coords({name: ("run", column.to_numpy()) for name, column in labels.items()})
        index = pd.MultiIndex.from_frame(labels.drop(columns="sweep", errors="ignore"))
        return (
            joined.assign_coords(xr.Coordinates.from_pandas_multiindex(index, "run"))
            .unstack("run")
            .transpose(*index.names, ...)
        )

    def map(self, function: Callable[[xr.Dataset], Any]) -> xr.DataArray | xr.Dataset:
        """Call a function with each run's cube. It returns a number, an array, a dictionary of numbers, or xarray's."""
        parts = []
        for _, cube in self._cubes():
            value = function(cube)
            if not isinstance(value, xr.Dataset | xr.DataArray):
                value = xr.Dataset(value) if isinstance(value, Mapping) else xr.DataArray(value)
            parts.append(value.reset_coords(drop=True).load())
        result: xr.DataArray | xr.Dataset = self._by_run(parts)
        return result

    def time_series(self, every: int = 1) -> xr.Dataset:
        """All runs through time. Populations and fractions lie along `generation`, at the multiples of `every`.

        The other measures of a summary, which need a lattice, lie along `recorded`.
        """
        if every < 1:
            raise Refusal("every: should be 1 or more")
        if "generations" not in self.runs or self.runs["generations"].isna().any():
            raise Refusal("trials and searches keep no runs; choose another sweep")
        parts = []
        for number, dataset in self._cubes():
            with Cube(dataset) as cube:
                kinds = cube.model.codes.kinds
                if 16 * len(kinds) * len(self) * (cube.last // every) > limits.MEMORY_BYTES:
                    raise Refusal(
                        "every: the series would be past the limit of 4 GiB; raise it, or choose runs with `where`"
                    )
                populations = cube.tallies(0, cube.last + 1, every)[:, : len(kinds)]
                levels = {
                    name: ("generation", level) for name, level in cube.model.measures.levels(populations).items()
                }
                stored = self.runs["summary"].iloc[number]
                with (
                    open_dataset(self.folder / stored)
                    if isinstance(stored, str)
                    else summarize_in_memory(cube).dataset() as summary
                ):
                    names = [
                        name
                        for name, one in summary.data_vars.items()
                        if "generation" in one.dims and not str(name).endswith("_rows")
                    ]
                    measured = (
                        summary[names]
                        .drop_vars([*levels, "population"], errors="ignore")
                        .rename(generation="recorded")
                        .load()
                    )
                counted = {"population": (("generation", "kind"), populations), **levels}
                parts.append(
                    measured.assign(counted).assign_coords(
                        generation=np.arange(0, cube.last + 1, every), kind=list(kinds)
                    )
                )
        series: xr.Dataset = self._by_run(parts)
        return series.drop_attrs(deep=False)  # those of a summary speak of one run


def open_study(folder: PathLike) -> StudyResults:
    """The results of a study, such as `results/my-noise`. Opening them runs no code of the folder's."""
    return StudyResults(folder)


def _reproduce(words: list[str]) -> tuple[int, str]:
    """In a process of its own, since Snakemake changes the working directory and takes over the signals."""
    command, said = [sys.executable, "-m", "gridkin", "reproduce", *words, *(["--bar"] if shows_bars() else [])], ""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0) as process:
        try:
            assert process.stdout is not None
            for text in codecs.iterdecode(iter(partial(process.stdout.read, 4096), b""), "utf-8", "replace"):
                print(text, end="", file=sys.stderr, flush=True)
                said = (said + text)[-2000:]
        except BaseException:
            process.terminate()
            raise
    return process.returncode, said.rpartition("gridkin: ")[2].strip()


def run_study(
    study: PathLike | Mapping[str, Any],
    *,
    name: str = "study",
    out: PathLike = "results",
    full: bool = False,
    seed: int | None = None,
    cores: int | None = None,
    force: bool = False,
) -> StudyResults:
    """Run a bundled study, a YAML file, or a dictionary of the same keys, as `gridkin reproduce` does.

    A dictionary's results go into `out/name`. It may hold a `Rule`, a networkx graph, and functions as `measures`.
    """
    options = {"--out": out, "--seed": seed, "--cores": cores}
    words = [f"{option}={value}" for option, value in options.items() if value is not None]
    words += [option for option, is_on in (("--full", full), ("--force", force)) if is_on]
    with TemporaryDirectory() as scratch:
        given = write_study(study, Path(scratch), name) if isinstance(study, Mapping) else study
        ((name, path),) = find_studies([str(given)]).items()
        status, problem = _reproduce([str(path), *words])
    if status and not (problem.startswith("check failed") and Path(out, name, FINDINGS).is_file()):
        raise Refusal(problem.replace(f"{path}: ", "").replace(f"{scratch}/", ""))
    if status:
        warnings.warn(problem, stacklevel=2)
    return StudyResults(Path(out, name))
