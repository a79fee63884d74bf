"""A job for each study. They are light, so they never queue on a cluster."""


localrules:
    aggregate,
    analyse,
    draw,


rule aggregate:
    input:
        WORK.rows,
        STUDY / ".work/aggregate.stamp",
    output:
        STUDY / "runs.csv",
        STUDY / "runs.nc",
        STUDY / "means.csv",
    log:
        STUDY / "logs/aggregate.log",
    params:
        words=WORK.words,
    shell:
        JOB


rule analyse:
    input:
        WORK.rows,
        STUDY / ".work/aggregate.stamp",
        STUDY / ".work/analyse.stamp",
    output:
        findings=STUDY / "findings.json",
        table=STUDY / "table.csv",
    log:
        STUDY / "logs/analyse.log",
    params:
        words=WORK.words,
    shell:
        JOB


rule draw:
    input:
        rules.analyse.output.findings,
        STUDY / ".work/draw.stamp",
    output:
        STUDY / "figure.png",
        STUDY / "figure.pdf",
        STUDY / "figure.svg",
    log:
        STUDY / "logs/draw.log",
    params:
        words=WORK.words,
    shell:
        JOB
