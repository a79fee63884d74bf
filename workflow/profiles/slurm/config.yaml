# Sends the simulate jobs to Slurm. Each asks for memory and time by its own size, and for twice as much
# when it is tried again.
executor: slurm
jobs: 200
retries: 1
latency-wait: 60
slurm-status-command: squeue  # needs no accounting database
