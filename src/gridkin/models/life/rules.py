"""Life-like rules as the kernels take them."""

from collections.abc import Iterator

from gridkin.models.life.keys import CONWAY


def as_bits(rule: str) -> int:
    """Bit n is set if n neighbours give birth, and bit 16 + n if a cell survives with n."""
    birth, survival = rule.split("/")
    return sum(1 << int(n) for n in birth[1:]) | sum(1 << 16 + int(n) for n in survival[1:])


CONWAY_BITS = as_bits(CONWAY)


def stretches(schedule: dict[int, str], generation: int, count: int) -> Iterator[tuple[int, int, str]]:
    """Split the `count` steps after `generation` by rule: (generation, count, rule)."""
    end = generation + count
    for (first, rule), following in zip(schedule.items(), [*list(schedule)[1:], end], strict=True):
        if (start := max(first, generation)) < (stop := min(following, end)):
            yield start, stop - start, rule
