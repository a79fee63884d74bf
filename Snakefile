"""Every study in config/: `snakemake --cores 2`. Others: `--config studies=[mine.yaml] out=elsewhere`."""

from snakemake.exceptions import WorkflowError
from snakemake.utils import min_version

from gridkin import Refusal
from gridkin.pipeline.workspace import Workspace

min_version("9.0")

try:
    WORK = Workspace(config, first=workflow.is_main_process)
except Refusal as refusal:
    raise WorkflowError(str(refusal)) from None

OUT = WORK.out
STUDY = OUT / "{study}"


wildcard_constraints:
    study="[^/.][^/]*",
    batch="[0-9a-f]{20}",


onstart:
    # The limit on jobs a second is for clusters. Its timers multiply as jobs finish, and end up taking a core.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


rule all:
    input:
        OUT / ".work/checked",


include: "workflow/rules/runs.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/report.smk"
