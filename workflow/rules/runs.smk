"""From a study to its runs. They go into the study's store, and a job's output is only their rows."""


localrules:
    request,
    plan,


# Named by a digest of the study, so that an edit is noticed whatever the files' times, and with no record of the last run.
rule request:
    output:
        touch(STUDY / ".work/{digest}.request"),


rule plan:
    input:
        STUDIES.request,
    output:
        STUDY / PLAN,
    run:
        STUDIES.plan(wildcards.study)


rule simulate:
    input:
        ancient(STUDY / PLAN),  # a batch's name says all that decides its rows
    output:
        STUDY / ".work/{batch}.json.gz",
    log:
        STUDY / "logs/simulate-{batch}.log",
    priority: 1
    threads: lambda wildcards: STUDIES.threads(wildcards, workflow)
    resources:
        mem_mb=STUDIES.memory_mb,
        runtime=STUDIES.minutes,
    run:
        STUDIES.simulate(wildcards, output, log, threads)
