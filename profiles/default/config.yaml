# Snakemake's options, for `snakemake` in the checkout and for `gridkin reproduce` alike.
force-use-threads: true  # a rule starts its job's process itself, so Snakemake need not start another Snakemake
rerun-incomplete: true  # an interrupted workflow resumes
keep-going: true
scheduler: greedy
