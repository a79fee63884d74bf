"""What spans the studies. The check comes last, so that a failed claim leaves a report that shows it."""


localrules:
    report,
    check,


rule report:
    input:
        expand(rules.aggregate.output, study=WORK.asked),
        expand(rules.analyse.output, study=WORK.asked),
        expand(rules.draw.output, study=WORK.asked),
        OUT / ".work/report.stamp",
    output:
        OUT / "claims.csv",
        OUT / "report.html",
    log:
        OUT / ".work/report.log",
    params:
        command=WORK.command("report"),
    shell:
        "{params.command:q} >{log:q} 2>&1"


rule check:
    input:
        rules.report.output,
        OUT / ".work/check.stamp",
    output:
        touch(OUT / ".work/checked"),
    log:
        OUT / ".work/check.log",
    params:
        command=WORK.command("check"),
    shell:
        "{params.command:q} >{log:q} 2>&1"
