"""Studies: from a study's file to its runs, tables, figure and claims.

study, axes, runs     the file, and the runs that it asks for
store, identity       the finished runs, and their ids
plan, batches         what is left to do, and the job that does it
tabulation, analysis  the jobs that make a study's tables, and its figure and claims
report                the job that gathers all studies on one page
published/            each published study's figure and claims
workflow/             what the Snakefile and `gridkin reproduce` need to run those jobs
"""
