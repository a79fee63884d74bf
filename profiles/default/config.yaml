# Snakemake's options, for `snakemake` in the checkout and for `gridkin reproduce` alike.
force-use-threads: true  # a rule starts its job's process itself, so Snakemake need not start another Snakemake
rerun-triggers: [mtime, params, code]  # not `input`: a new plan alone is no reason to run a finished batch again
rerun-incomplete: true  # an interrupted workflow resumes
keep-going: true
scheduler: greedy
