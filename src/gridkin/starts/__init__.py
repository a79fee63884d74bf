"""Generation 0 from `initial.file`: what the file holds, the lattice that it needs, and its place there."""
