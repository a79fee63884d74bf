"""The parts that know nothing of any model: lattices and networks, chance, clusters, keys, compiling, writing."""
