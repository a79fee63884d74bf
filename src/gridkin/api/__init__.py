"""The functions that `import gridkin` offers. Bad input raises `gridkin.Refusal`, a `ValueError`.

An `output` replaces a write-protected file, or a netCDF file of another kind, only with `force=True`.

runs        making, measuring and checking cubes
showing     pictures and movies
invasion    fixation, critical ratios and thresholds
studies     running a study, and opening its results
"""
