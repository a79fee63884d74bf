"""`make benchmark`, or `python -m benchmarks [TABLE]...` with keys of `TABLES` or `dashboard`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.clusters import clusters
from benchmarks.commands import commands, studies
from benchmarks.games import games, invasion, own_rules
from benchmarks.kernels import against_baselines, processors, variants

# The commands come first: a child's peak memory is never less than its parent's when it starts.
TABLES = {
    "commands": commands,
    "studies": studies,
    "baselines": against_baselines,
    "games": games,
    "rules": own_rules,
    "invasion": invasion,
    "variants": variants,
    "processors": processors,
    "clusters": clusters,
}

for name in sys.argv[1:] or [*TABLES, "dashboard"]:
    print(f"\n## {name.capitalize()}\n", flush=True)
    if name == "dashboard":
        subprocess.run([sys.executable, "-m", "benchmarks.dashboard"], check=True)
        continue
    with tempfile.TemporaryDirectory() as folder:
        for line in TABLES[name](Path(folder)):
            print(line, flush=True)
