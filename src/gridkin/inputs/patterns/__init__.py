"""Readers for the files that a run may start from. They refuse without naming the file: their callers do that."""
