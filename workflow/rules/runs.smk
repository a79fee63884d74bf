"""From a study to its runs. They go into the study's store, and a job's output is only their rows."""


localrules:
    plan,


rule plan:
    output:
        STUDY / ".work/{plan}.yaml",
    run:
        STUDIES.plan(wildcards.study, output)


rule simulate:
    input:
        ancient(STUDIES.plan_file),
    output:
        STUDY / ".work/{batch}.json.gz",
    log:
        STUDY / "logs/simulate-{batch}.log",
    priority: 1
    resources:
        mem_mb=STUDIES.memory_mb,
        runtime=STUDIES.minutes,
    run:
        STUDIES.simulate(wildcards, output, log)
