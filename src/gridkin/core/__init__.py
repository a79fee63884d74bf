"""The parts that know nothing of any model: lattices, chance, clusters, typed keys, compiling, and safe writing."""
