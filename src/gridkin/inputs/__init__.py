"""Reading what people type and bring: typed keys, YAML, and files that hold a lattice."""
