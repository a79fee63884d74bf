"""A summary as tidy CSV files."""

from pathlib import Path

import pandas as pd

from gridkin.storage.atomic import replacing
from gridkin.summaries.reading import Summary

TABLES = ("series.csv", "cluster_sizes.csv", "genomes.csv")


def write_tables(summary: Summary, folder: Path) -> None:
    tables = [summary.series(), summary.cluster_sizes(), *([summary.genomes()] if summary.model.has_genomes else [])]
    for name, blocks in zip(TABLES, tables, strict=False):
        with replacing(folder / name) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            for index, block in enumerate(blocks):
                pd.DataFrame(block).to_csv(file, header=index == 0, index=False, lineterminator="\n")
