"""A study's figure, from the panels that its file lists.

keys, checking           what the file may say, and its mistakes
default                  the panels of a study that lists none
panels, distributions    each kind of panel, made from the runs
labels, naming           words for keys, values and measures
"""
