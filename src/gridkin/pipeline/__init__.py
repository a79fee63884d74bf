"""The work behind the Snakemake rules: planning, the jobs themselves, and the report."""
