"""Life's scenario."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator, WithJsonSchema, model_validator

from gridkin.core.errors import quoted
from gridkin.core.keys import WORD, at_most_one
from gridkin.core.numbers import REAL, WHOLE, Chance, Natural, as_typed
from gridkin.models.keys import Block, Boundary, Initial, Scenario, Size

GENES = 9
CONWAY = "B3/S23"
_NAMED_RULES = {  # those that Golly's help names
    **dict.fromkeys(("LIFE", "CONWAY", "CONWAYSLIFE", "GAMEOFLIFE", "CONWAYSGAMEOFLIFE"), CONWAY),
    "HIGHLIFE": "B36/S23",
    "DAYANDNIGHT": "B3678/S34678",
    "DIAMOEBA": "B35678/S5678",
    "SEEDS": "B2/S",
    "SERVIETTES": "B234/S",
    "PERSIANRUG": "B234/S",
    "LONGLIFE": "B345/S5",
}


def read_genome(value: object) -> str:
    """Nine digits, gene 0 first, from `001100000`, `g001100000` or a list of the genes."""
    text = "".join(map(str, value)) if isinstance(value, list | tuple) and len(value) == GENES else value
    if not isinstance(text, str):
        raise ValueError(
            f"a genome is text, such as '001100000', not {quoted(value)}: a number loses its leading zeros"
        )
    if not (match := re.fullmatch(r"[gG]?([0-9]{9})", text.strip())):
        raise ValueError(f"a genome is nine digits, such as 001100000, not {quoted(value)}")
    return match[1]


def read_rule(value: object) -> str:
    """A Life-like rule as `B3/S23`, from that, `b3s23`, `S23/B3`, the older `23/3`, or a name."""
    text = re.sub(r"\s", "", str(value)).upper()
    if named := _NAMED_RULES.get(re.sub("[-_'’]", "", text.replace("&", "AND"))):
        return named
    for form in ("B(?P<b>[0-8]*)/?S(?P<s>[0-8]*)", "S(?P<s>[0-8]*)/?B(?P<b>[0-8]*)", "(?P<s>[0-8]*)/(?P<b>[0-8]*)"):
        if match := re.fullmatch(form, text):
            if "0" in match["b"]:
                raise ValueError(f"{quoted(value)} has B0, birth with no neighbours, which gridkin does not run")
            return f"B{''.join(sorted(set(match['b'])))}/S{''.join(sorted(set(match['s'])))}"
    raise ValueError(f"{quoted(value)} is not a Life-like rule such as B3/S23")


def _read_schedule(value: object) -> str | dict[int, str]:
    if not isinstance(value, Mapping):
        return read_rule(value)
    schedule: dict[int, str] = {}
    for key, rule in value.items():
        generation = as_typed(key)
        if generation.denominator != 1 or generation < 0 or generation in schedule:
            raise ValueError(f"a schedule's keys are different generations, and {quoted(key)} is not")
        schedule[int(generation)] = read_rule(rule)
    if 0 not in schedule:
        raise ValueError("a schedule needs a rule for generation 0")
    return dict(sorted(schedule.items()))


def _read_shares(value: dict[Any, float]) -> dict[str, float]:
    shares = {read_genome(genome): share for genome, share in value.items()}
    if len(shares) < len(value):
        raise ValueError("a genome is repeated")
    if not any(shares.values()):
        raise ValueError("some genome must have a share above 0")
    return dict(sorted(shares.items()))


Genome = Annotated[str, PlainValidator(read_genome), WithJsonSchema({"type": "string", "pattern": "^g?[0-9]{9}$"})]
Schedule = Annotated[
    str | dict[int, str],
    PlainValidator(_read_schedule),
    PlainSerializer(lambda rule: rule),
    WithJsonSchema({"type": ["string", "object"], "additionalProperties": {"type": "string"}}),
]
Shares = Annotated[dict[Any, Annotated[float, Field(ge=0), REAL]], AfterValidator(_read_shares)]


class Colony(Block):
    """A rectangle of living cells. `[y, x]` is short for `{at: [y, x]}`."""

    genome: Genome | None = None
    """By default, the cells get their genomes as the rest of the start does."""


class LifeInitial(Initial):
    """Generation 0. With no key, each cell lives with chance 0.3 and has two active genes."""

    density: Chance | None = None
    """Each cell's chance to be alive."""
    count: Natural | None = None
    """An exact number of living cells, placed at random."""
    active_genes: Annotated[int, Field(ge=0, le=GENES), WHOLE] | None = None
    """How many genes each cell draws to be active: by default 2 in a random start, and else 0."""
    silent_genes: tuple[Annotated[int, Field(ge=0, lt=GENES), WHOLE], ...] = ()
    """Genes that `active_genes` never draws. Mutation may still wake them."""
    genome: Genome | None = None
    """One genome for all cells."""
    genomes: Shares | None = None
    """Genomes with their shares, which are scaled to add up to 1. Each cell draws its own."""
    cells: tuple[Colony, ...] = ()
    """Single cells, each `[y, x]` or a mapping like a block's. They are drawn last."""
    blocks: tuple[Colony, ...] = ()
    """Rectangles, drawn over whatever else the start holds."""

    @classmethod
    def complete(cls, keys: dict[str, Any]) -> dict[str, Any]:
        source = at_most_one(keys, "density", "count", "file")
        if source is None and not (keys.get("cells") or keys.get("blocks")):
            source, keys = "density", keys | {"density": 0.3}
        if at_most_one(keys, "active_genes", "genome", "genomes") is None and source in ("density", "count"):
            return keys | {"active_genes": 2}
        return keys

    @model_validator(mode="after")
    def _check_silent_genes(self) -> Self:
        if self.silent_genes and self.active_genes is None:
            raise ValueError("silent_genes goes with active_genes, which is not given")
        if (self.active_genes or 0) > len(self.free_genes):
            raise ValueError(f"active_genes is {self.active_genes}, but silent_genes leaves {len(self.free_genes)}")
        return self

    @property
    def free_genes(self) -> list[int]:
        return [gene for gene in range(GENES) if gene not in self.silent_genes]

    @property
    def shares(self) -> dict[str, float]:
        """The given genomes that a cell may draw."""
        return {self.genome: 1.0} if self.genome else {g: share for g, share in (self.genomes or {}).items() if share}

    @property
    def named_genomes(self) -> list[str]:
        return [*self.shares, *(block.genome for block in self.rectangles if block.genome)]

    @property
    def is_random(self) -> bool:
        return bool(0 < (self.density or 0) < 1 or self.count or self.active_genes or len(self.shares) > 1)


class LifeScenario(Scenario):
    """A run of Life with natural selection."""

    first_keys = ("rule", "gene_levels", "inheritance", "mutation")

    size: Size = (50, 50)
    """One number, or [height, width]."""
    boundary: Boundary = "periodic"
    """`periodic` is a torus. With `fixed`, cells at the edges have fewer neighbours."""
    rule: Schedule = CONWAY
    """A Life-like rule without B0, or a schedule such as `{0: B3/S23, 500: B36/S23}`: the rule at g makes g + 1."""
    gene_levels: Annotated[int, Field(ge=2, le=10), WHOLE] = 2
    """How many values a gene has. With 10, genes run from 0 to 9."""
    inheritance: Annotated[Literal["last_mover", "crossover"], WORD] = "last_mover"
    """A newborn copies the parent whose turn came last, or takes each gene from a random parent."""
    mutation: Chance = 0.0
    """A newborn's chance that one random gene is set to a random level."""
    initial: LifeInitial = LifeInitial()
    """Generation 0."""

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        self.check_count(self.initial.count)
        for genome in self.initial.named_genomes:
            if int(max(genome)) >= self.gene_levels:
                raise ValueError(f"initial: the genome {genome} needs gene_levels of {int(max(genome)) + 1} or more")
        return self

    @property
    def schedule(self) -> dict[int, str]:
        return {0: self.rule} if isinstance(self.rule, str) else self.rule

    @property
    def steady_from(self) -> int:
        return max(self.schedule)

    def rule_at(self, generation: int) -> str:
        return self.schedule[max(first for first in self.schedule if first <= generation)]
