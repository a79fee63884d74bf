"""A job for each batch of runs. Cubes and summaries are kept under digests, so a job skips those that exist."""


rule simulate:
    input:
        STUDY / ".work/{batch}.json",
    output:
        STUDY / ".work/{batch}.simulated",
    log:
        STUDY / "logs/simulate-{batch}.log",
    params:
        command=WORK.command("simulate"),
    priority: 1
    resources:
        mem_mb=WORK.memory_mb,
        runtime=WORK.minutes,
    shell:
        "{params.command:q} >{log:q} 2>&1"


rule summarise:
    input:
        rules.simulate.output,
        STUDY / ".work/summarise.stamp",
    output:
        STUDY / ".work/{batch}.rows.json",
    log:
        STUDY / "logs/summarise-{batch}.log",
    params:
        command=WORK.command("summarise"),
    resources:
        mem_mb=WORK.memory_mb,
        runtime=WORK.minutes,
    shell:
        "{params.command:q} >{log:q} 2>&1"
