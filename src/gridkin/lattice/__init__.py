"""What every model is built from: geometry, chance, clusters, pictures, and the means to compile kernels."""
