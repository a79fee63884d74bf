"""Limits on input, checked before anything is allocated. The manual states them for users."""

from gridkin.core.errors import Refusal

# A run, and a study
SIDE = 32_768
CELLS = 2**29
RADIUS = 10
NODES = 2**23
EDGES = 2**25
NODE_NAME = 64  # characters
STRATEGIES = 16
NUMBERS = 64  # that each site of a user's rule carries
ALL_NUMBERS = 2**28  # in one frame
GENERATIONS = 10**9
FRAMES = 10**7
CUBE_BYTES = 2**40  # before compression
MEMORY_BYTES = 2**32  # of a history that is returned and not written
RUNS = 10**6  # of one study
TRIALS = 10**8  # of fixation
CRITICAL_RATIO_NODES = 2000

# Files that are read
YAML_BYTES = 2**18
RULE_CHARACTERS = 2**15
YAML_VALUES = 200_000  # after aliases are expanded
PATTERN_BYTES = 2**30
PLAINTEXT_LINES = 2**20  # of plaintext or Life 1.05, whose blocks may lie side by side
GRAPHML_BYTES = 2**26  # networkx takes some twenty times as much memory
TABLE_LINES = 2**22  # a list of cells has one for each
TABLE_LINE = 32 * SIDE  # characters; `numpy.savetxt` spends 25 on a cell

# Movies
MOVIE_FRAMES = 100_000
MOVIE_SIDE = 8192  # pixels
PAGE_BYTES = 2**29  # a browser holds the whole page in memory

# The dashboard
LAB_CELLS = 1024**2
REPLAY_CELLS = 8192**2
UPLOAD_MEGABYTES = 200
UPLOADS_KEPT = 20
PAINTED_CELLS = 100_000
UNDO_STEPS = 100
LABS_KEPT = 300
REPLAYS_KEPT = 40
DASHBOARD_MOVIE_FRAMES = 2000
DOWNLOAD_BYTES = 2**28  # of a lab cube's frames before compression; past it, fewer are recorded


def check_shape(height: int, width: int, most_cells: int) -> None:
    if max(height, width) > SIDE:
        raise Refusal(f"{height:,} x {width:,} is past the limit of {SIDE:,} cells a side")
    if height * width > most_cells:
        raise Refusal(f"{height:,} x {width:,} is past the limit of {most_cells:,} cells")
