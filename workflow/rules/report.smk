"""What spans the studies. The check comes last, so that a failed claim leaves a report that shows it."""

REPORTED = STUDIES.reported()


localrules:
    report,
    check,


rule report:
    input:
        expand(rules.tabulate.output, study=STUDIES.names),
        lambda _: [STUDIES.file(name, FINDINGS) for name in REPORTED],
    output:
        update(OUT / "claims.csv"),
        update(OUT / "report.html"),
        touch(OUT / ".work/reported"),
    log:
        OUT / ".work/report.log",
    params:
        code=CODE,
        studies=lambda _: REPORTED,
    run:
        STUDIES.report(params.studies, log)


rule check:
    input:
        rules.report.output,
    output:
        touch(OUT / ".work/checked"),
    log:
        OUT / ".work/check.log",
    params:
        studies=STUDIES.names,
    run:
        STUDIES.check(log)
