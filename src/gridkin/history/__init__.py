"""A run's history: what determines it, running it, its cube, any generation of it, verifying it and extending it.

recipe, simulation, recording    from all that determines a run to its cube
cube, stored, stored_network     the file
layout, netcdf                   its variables; only `netcdf.py` touches netCDF
timeline                         any generation, recorded or not
verification, extension, control, outputs
"""
