"""Whether a strategy can invade, and where it survives. docs/invasion.md describes the methods.

fixation          one mutant's chance to take over, by trials
critical_ratio    the benefit-to-cost ratio above which a graph favours cooperators, exactly
threshold         the value of a parameter at which a strategy stops surviving
survival          the test of one such value
loading           any of those, from what a user gives
"""
