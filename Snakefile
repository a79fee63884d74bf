"""Every study in config/: `snakemake --cores 2`. Others: `--config studies=[mine.yaml] out=elsewhere`."""

from snakemake.utils import min_version

from gridkin.studies.folders import DIGEST, FINDINGS, PLAN
from gridkin.studies.plan import BATCH
from gridkin.studies.workflow.rules import Studies, source_digest

min_version("9.4")

STUDIES = Studies(config, on_cluster_node=workflow.remote_exec)


# Snakemake keeps its records and its lock here, so every way of launching it shares them. A dry run makes no folder.
if STUDIES.results.exists() or not workflow.output_settings.dryrun:

    workdir: STUDIES.results


OUT = STUDIES.out
STUDY = OUT / "{study}"
CODE = source_digest()


wildcard_constraints:
    study=STUDIES.name_pattern,
    digest=DIGEST,
    batch=BATCH,


onstart:
    STUDIES.start(workflow)


include: "workflow/rules/runs.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        STUDIES.work_files(),
        expand([*rules.tabulate.output, *rules.analyse.output], study=STUDIES.names),
        rules.report.output,
        rules.check.output,
