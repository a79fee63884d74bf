"""From a scenario as a user gives it, with the file that it may start from, to a recipe.

`resolving.py` has the whole path. It reads `yamlfile`, checks the keys with the model, reads `start_files` in any of
the `formats/`, and leaves the rest to `placing`. `networks.py` does the same for a network and a start on it.
"""
