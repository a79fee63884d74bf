"""What a workflow is asked to do."""

from functools import cache
from pathlib import Path
from typing import Any, Self

from gridkin.core.keys import Section
from gridkin.core.numbers import Natural
from gridkin.studies.folders import check_nothing_foreign
from gridkin.studies.plan import Plan, plan_study
from gridkin.studies.study import Request, check_utf8, find_studies


class Config(Section):
    """What `snakemake --config` or `--configfile` may set."""

    studies: tuple[str, ...] = ()
    """Names of bundled studies, and paths of others. By default, all that are bundled."""
    out: str = "results"
    """The folder for the results."""
    full: bool = False
    """Whether to run at the sources' sizes."""
    seed: Natural | None = None
    """A base seed to use in place of each study's own."""
    force: bool = False
    """Whether to replace files that gridkin did not make."""

    @classmethod
    def complete(cls, keys: dict[str, Any]) -> dict[str, Any]:
        return keys | {"studies": [keys["studies"]]} if isinstance(keys.get("studies"), str) else keys

    def absolute(self) -> Self:
        """The same, from any working directory."""
        check_utf8(Path(self.out).absolute())
        studies = tuple(map(str, find_studies(self.studies).values()))
        return self.model_copy(update={"studies": studies, "out": str(Path(self.out).absolute())})


@cache
def plan_all(config: Config) -> dict[str, Plan]:
    """Check every study, and write nothing. `gridkin reproduce` and then the Snakefile ask, in one process."""
    out, paths = Path(config.out), find_studies(config.studies)
    if not config.force:
        check_nothing_foreign(out, paths)
    return {name: plan_study(Request(path, config.full, config.seed), out / name) for name, path in paths.items()}
