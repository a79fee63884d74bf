"""Files that hold a lattice. Each reader gives a `FileStart`, and refuses without naming the file: its caller does."""
