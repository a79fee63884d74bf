"""A study's jobs, in this process and with no Snakemake."""

from gridkin.studies.analysis import ensemble_of
from gridkin.studies.batches import read_rows, simulate
from gridkin.studies.folders import PLAN
from gridkin.studies.plan import plan_study, write_plan
from gridkin.studies.study import Request, load_study
from gridkin.studies.tabulation import table_of_runs


def simulate_all(path, folder, *, recompute=False, **options):
    """Returns the plan, and the files of rows."""
    write_plan(plan := plan_study(Request(path, **options), folder), folder)
    rows = [folder / f".work/{batch}.json.gz" for batch in plan.batches]
    for batch, output in zip(plan.batches, rows, strict=True):
        simulate(folder, batch, output, recompute)
    return plan, rows


def ensemble_from(folder, rows):
    return ensemble_of(load_study(folder / PLAN), folder, *table_of_runs(read_rows(rows)))


def runs_of_study(path, folder, **options):
    _, rows = simulate_all(path, folder, **options)
    return ensemble_from(folder, rows)
