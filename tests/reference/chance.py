"""The random streams, in Python's own integers."""

MASK = 2**64 - 1


def splitmix(key, index):
    bits = (key + (index + 1) * 0x9E3779B97F4A7C15) & MASK
    bits = ((bits ^ bits >> 30) * 0xBF58476D1CE4E5B9) & MASK
    bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & MASK
    return bits ^ bits >> 31


class Draw:
    """One draw, read as a fraction of 2**64 from which choices are taken in turn."""

    def __init__(self, seed, generation, purpose, index):
        self.bits = splitmix(splitmix(splitmix(splitmix(seed, 0), generation), purpose), index)

    def choice(self, options):
        index, self.bits = divmod(self.bits * len(options), 2**64)
        return options[index]

    def uniform(self):
        return (self.bits >> 11) / 2**53
