"""The commands that ask whether a strategy can invade, and where it survives."""

from pathlib import Path
from typing import Annotated

import typer

from gridkin.cli.common import Force, Settings, Threads, read_settings
from gridkin.core.errors import Refusal
from gridkin.core.progress import progress_bar
from gridkin.core.threads import cores

ScenarioPath = Annotated[Path, typer.Argument(metavar="SCENARIO.yaml", help="A scenario. It needs no generations.")]


def fixation(
    scenario: ScenarioPath,
    mutant: Annotated[str | None, typer.Option(metavar="NAME", help="By default, the first strategy.")] = None,
    trials: Annotated[str | None, typer.Option(metavar="N", help="By default, 10,000.")] = None,
    cap: Annotated[
        str | None, typer.Option(metavar="N", help="A trial is unfinished after this many generations.")
    ] = None,
    trial: Annotated[int | None, typer.Option(metavar="N", help="Write this one trial as a cube, with -o.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="RUN.nc", help="For --trial.")] = None,
    settings: Settings = None,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """Find the chance that one mutant takes over the population."""
    import gridkin.operations as operations
    from gridkin.history.outputs import Output
    from gridkin.invasion.loading import load_experiment

    if (trial is None) != (output is None):
        raise Refusal("--trial and -o go together: they write one trial as a cube")
    experiment, inputs = load_experiment(scenario, read_settings(settings), mutant=mutant, trials=trials, cap=cap)
    if trial is not None:
        path, recipe = Output(output, force).checked(inputs, "cube"), experiment.recipe_of_trial(trial)
        with progress_bar("generations") as progress:
            operations.record(recipe, path, cores(threads), progress)
        typer.echo(f"{output}: trial {trial}, generations 0 to {recipe.scenario.generations}")
        return
    with progress_bar("trials") as progress:
        outcomes = experiment.run(cores(threads), progress)
    found = outcomes.measures()
    typer.echo(
        "fixation probability: {probability:.4g} (95%: {probability_low:.4g} to {probability_high:.4g})".format(**found)
    )
    typer.echo(f"that of a neutral mutant: {1 / experiment.model.scenario.cells:.4g}")
    typer.echo("{fixations:,} of {trials:,} trials fixed, and {unfinished:,} are unfinished".format(**found))
    typer.echo("mean generations: {fixation_time:.4g} to fixation, {loss_time:.4g} to loss".format(**found))
    if found["fixations"]:
        typer.echo(f"the first that fixed is trial {outcomes.example}")


def critical_ratio(
    graph: Annotated[Path, typer.Argument(metavar="SCENARIO.yaml | NETWORK", help="Or an edge list, or GraphML.")],
    score: Annotated[str | None, typer.Option(metavar="sum|mean", help="By default the scenario's, or sum.")] = None,
    settings: Settings = None,
) -> None:
    """Print the exact ratio of benefit to cost above which death-birth updating favours cooperators."""
    from gridkin.invasion.critical_ratio import critical_ratio_of
    from gridkin.invasion.loading import load_graph

    typer.echo(f"{critical_ratio_of(load_graph(graph, read_settings(settings)), score):.6g}")


def threshold(
    scenario: ScenarioPath,
    key: Annotated[str, typer.Option(help="A scenario key; or with --follow, a name of your own.")],
    between: Annotated[tuple[str, str], typer.Option(metavar="A B", help="One on each side of the threshold.")],
    strategy: Annotated[str | None, typer.Option(metavar="NAME", help="By default, the first.")] = None,
    precision: Annotated[
        str | None, typer.Option(metavar="WIDTH", help="By default, a twentieth of the range.")
    ] = None,
    follow: Annotated[
        list[str] | None, typer.Option(metavar="KEY=FORMULA", help="Such as payoff.T=1+r. Repeatable.")
    ] = None,
    budget: Annotated[str | None, typer.Option(metavar="UPDATES", help="By default, 1e11.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Plot the evidence: .png, .pdf or .svg")
    ] = None,
    settings: Settings = None,
    force: Force = False,
    threads: Threads = None,
) -> None:
    """Bracket the value of a key at which a strategy stops surviving."""
    from gridkin.history.outputs import check_output
    from gridkin.invasion.loading import load_search
    from gridkin.plots.evidence import write_evidence
    from gridkin.plots.printing import FORMATS
    from gridkin.plots.suffixes import format_of

    formulas = {name.strip(): formula for name, _, formula in (text.partition("=") for text in follow or [])}
    asked = {"key": key, "between": between, "strategy": strategy, "precision": precision, "budget": budget}
    search, inputs = load_search(scenario, read_settings(settings), **asked, set=formulas or None)
    if output:
        format_of(output, [f".{suffix}" for suffix in FORMATS])
        check_output(output, inputs, force=force)
    with progress_bar("updates at most") as progress:
        bracket = search.run(cores(threads), progress)
    typer.echo(str(bracket))
    if output:
        write_evidence(bracket.as_json(), output)


COMMANDS = (fixation, critical_ratio, threshold)
