"""A summary as tidy CSV files."""

from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from gridkin.storage.atomic import drafting, put_in_place, write_text
from gridkin.summaries.reading import Summary

TABLES = ("series.csv", "cluster_sizes.csv", "genomes.csv")
_GENOMES_HEADER = b"generation,genome,count"


def write_tables(summary: Summary, folder: Path) -> None:
    """The folder never holds tables of two runs: all the earlier ones go, once all the new ones are written."""
    tables = [summary.series(), summary.cluster_sizes(), *([summary.genomes()] if summary.model.has_genomes else [])]
    with ExitStack() as stack:
        drafts = {}
        for name, blocks in zip(TABLES, tables, strict=False):
            draft = drafts[folder / name] = stack.enter_context(drafting(folder / name))
            with draft.open("w", encoding="utf-8", newline="") as file:
                for index, block in enumerate(blocks):
                    pd.DataFrame(block).to_csv(file, header=index == 0, index=False, lineterminator="\n")
        if _is_table_of_genomes(genomes := folder / TABLES[-1]) and genomes not in drafts:
            genomes.unlink()
        # Emptied, and not removed, so that they keep their permissions.
        for path in filter(Path.exists, drafts):
            write_text(path, "")
        for path, draft in drafts.items():
            put_in_place(draft, path)


def _is_table_of_genomes(path: Path) -> bool:
    """False for a file of the user's own that has the same name."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_GENOMES_HEADER)) == _GENOMES_HEADER
