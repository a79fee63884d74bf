"""Two jobs for each study. They are light, so they never queue on a cluster.

`update` leaves a file in place until its new version is whole, so it keeps its permissions. Each rule also has one plain
output, which Snakemake deletes first: while that is missing, the job is known to be unfinished.
"""


localrules:
    tabulate,
    analyse,


rule tabulate:
    input:
        STUDY / PLAN,
        rows=STUDIES.rows,
    output:
        update(STUDY / "study.yaml"),
        update(STUDY / "runs.csv"),
        update(STUDY / "runs.nc"),
        update(STUDY / "means.csv"),
        update(STUDY / "methods.txt"),
        update(STUDY / "references.bib"),
        update(STUDY / "versions.txt"),
        touch(STUDY / ".work/tabulated"),
    log:
        STUDY / "logs/tabulate.log",
    params:
        code=CODE,
        plan=STUDIES.digest,
    run:
        STUDIES.tabulate(wildcards.study, input.rows, log)


rule analyse:
    input:
        STUDY / PLAN,
        rows=STUDIES.rows,
    output:
        update(STUDY / "table.csv"),
        update(report(STUDY / "figure.png", caption="../report/figure.rst", category="Figures", labels={"study": "{study}"})),
        update(STUDY / "figure.pdf"),
        update(STUDY / "figure.svg"),
        STUDY / FINDINGS,
    log:
        STUDY / "logs/analyse.log",
    params:
        code=CODE,
        plan=STUDIES.digest,
        caption=STUDIES.caption,
    run:
        STUDIES.analyse(wildcards.study, input.rows, log)
