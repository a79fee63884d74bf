"""Store a cube for each scenario of tests/scenarios.py that has none. A cube that is there is never replaced."""

from pathlib import Path

import gridkin
from gridkin.history.stored import FORMAT
from tests.scenarios import EVERY_KIND

HERE = Path(__file__).parent

if __name__ == "__main__":
    for name, keys in EVERY_KIND.items():
        if not any(HERE.glob(f"format-*/{name}.nc")):
            gridkin.simulate(keys, output=(path := HERE / f"format-{FORMAT}/{name}.nc")).close()
            print(path)
