"""Histories: recording one, finding any generation of it, verifying it, and taking it further."""
