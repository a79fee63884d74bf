"""What is measured in a history. The measures of one lattice are each model's own: see `models/measures.py`.

summarizing, summary_reading, summary_csv    a summary: making it, reading it, and its tables
outcome                                      how a run ends
run_row                                      a run's row in a table of runs
"""
