"""Figures as data, and their drawing for print."""
