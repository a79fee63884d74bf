"""Imported once, by the process from which the jobs are forked. It saves each job two seconds."""

import gc
import importlib
import signal

signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the workflow stops its jobs itself

for name in ("gridkin.studies.analysis", "gridkin.studies.report", "h5netcdf", "matplotlib.backends.backend_agg"):
    importlib.import_module(name)
importlib.import_module("gridkin.core.randomness").scatter(0, 3, 3, 0.5, 1.0)  # numba starts on its first call
gc.freeze()  # so that no job spends time looking for garbage among the libraries
