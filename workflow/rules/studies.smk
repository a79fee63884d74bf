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
        command=WORK.command("aggregate"),
    shell:
        "{params.command:q} >{log:q} 2>&1"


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
        command=WORK.command("analyse"),
    shell:
        "{params.command:q} >{log:q} 2>&1"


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
        command=WORK.command("draw"),
    shell:
        "{params.command:q} >{log:q} 2>&1"
