"""What is measured in each run, for the tables. A change that alters any value must raise `MEASURES_VERSION`."""

from typing import Any

from gridkin.lattice.clusters import find_clusters
from gridkin.lattice.geometry import census
from gridkin.storage.cube import Cube
from gridkin.summaries.outcome import Outcome
from gridkin.summaries.summary import leading_genome


def measure_run(cube: Cube, outcome: Outcome, burn_in: int) -> dict[str, Any]:
    model, first = cube.recipe.model, min(burn_in + 1, cube.last)
    levels = [(block.sum(), block[-1]) for block in (model.level(rows) for _, rows in cube.populations(first))]
    final = cube.frame(len(cube.generations) - 1)
    clusters = find_clusters(model.kinds_of(final), model.connectivity, model.scenario.periodic)
    measures = {
        model.headline: float(levels[-1][1]),
        f"{model.headline}_mean": float(sum(total for total, _ in levels) / (cube.last + 1 - first)),
        "outcome": outcome.name,
        "outcome_generation": outcome.generation,
        "period": outcome.period,
        "largest_cluster": int(clusters.sizes[clusters.values == 1].max(initial=0)),
    }
    if model.has_genomes:
        code, share = leading_genome(*census(final))
        measures |= {"leading_genome": model.name_of(code) if code else None, "leading_share": share}
    return measures
