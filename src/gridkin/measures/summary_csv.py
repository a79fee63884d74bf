"""A summary as tidy CSV files."""

from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from gridkin.core.atomic import drafting, has_mark, put_in_place, write_text
from gridkin.core.errors import Refusal
from gridkin.history.outputs import check_output
from gridkin.measures.summary_reading import Summary


def check_folder(folder: Path, cube: Path, force: bool) -> None:
    """Refuse, before any work is done, a folder whose tables may not be replaced."""
    if folder.is_file():
        raise Refusal(f"--csv: {folder} is a file, and the tables need a folder")
    for name in ("series", "cluster_sizes", "genomes"):
        check_output(folder / f"{name}.csv", [cube], force=force)


def write_tables(summary: Summary, folder: Path) -> None:
    """The folder never holds tables of two runs: all the earlier ones go, once all the new ones are written."""
    with ExitStack() as stack:
        drafts = {}
        for name, blocks in summary.tables().items():
            draft = drafts[folder / f"{name}.csv"] = stack.enter_context(drafting(folder / f"{name}.csv"))
            with draft.open("w", encoding="utf-8", newline="") as file:
                for index, block in enumerate(blocks):
                    pd.DataFrame(block).to_csv(file, header=index == 0, index=False, lineterminator="\n")
        if has_mark(genomes := folder / "genomes.csv", b"generation,genome,count") and genomes not in drafts:
            genomes.unlink()
        # Emptied, and not removed, so that they keep their permissions.
        for path in filter(Path.exists, drafts):
            write_text(path, "")
        for path, draft in drafts.items():
            put_in_place(draft, path)
