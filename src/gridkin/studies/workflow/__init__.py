"""What the Snakefile and `gridkin reproduce` need. Snakemake decides which jobs run, in what order, and where."""
