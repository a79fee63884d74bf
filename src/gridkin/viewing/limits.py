"""The dashboard's limits. docs/dashboard.md states them for users."""

from gridkin.errors import Refusal

LAB_CELLS = 1024**2
REPLAY_CELLS = 8192**2
UPLOAD_MEGABYTES = 200
UPLOADS_KEPT = 20
PAINTED_CELLS = 100_000
UNDO_STEPS = 100
DOWNLOAD_BYTES = 2**28  # of a lab cube's frames before compression; past it, fewer are recorded
CHECKPOINT_BYTES = 2**25  # for each run on show


def check_size(name: str, size: tuple[int, int], limit: int, whose: str) -> None:
    if size[0] * size[1] > limit:
        raise Refusal(f"{name}: {size[0]} x {size[1]} is past the {whose} limit of {limit:,} cells")
