"""Limits on input, checked before anything is allocated. docs/limits.md states them for users."""

SIDE = 32_768
CELLS = 2**29
GENERATIONS = 10**9
FRAMES = 10**7
CUBE_BYTES = 2**40  # before compression
MEMORY_BYTES = 2**32  # of a history that is returned and not written
RUNS = 10**6  # of one study
YAML_BYTES = 2**18
YAML_VALUES = 200_000  # after aliases are expanded
