"""Files: putting one in place safely, netCDF, and the layout of a cube."""
