"""The games in a paper's words: the names of keys, and sentences on methods."""

from gridkin.core.keys import fold
from gridkin.models.games.games import DilemmaScenario, MatrixScenario, PublicGoodsScenario
from gridkin.models.games.keys import PlayersScenario

_WORDS = {
    "payoff.r": ["reward", "R"],
    "payoff.s": ["sucker's payoff", "S"],
    "payoff.t": ["temptation", "T"],
    "payoff.p": ["punishment", "P"],
    "selection": ["intensity of selection", "w"],
    "network.nodes": ["number of nodes", "N"],
    "network.degree": ["mean degree", "k"],
    "network.kind": ["network"],
}
_NEIGHBOURS = {
    "von_neumann": "square lattice with von Neumann neighbourhoods",
    "moore": "square lattice with Moore neighbourhoods",
    "hexagonal": "lattice of hexagons",
}
_WEIGHT = "1 − w + w × score, where w is {selection}"
_UPDATES = {
    "best": "A player takes the strategy of the highest scorer among itself and its neighbours, "
    "and stays if strategies tie.",
    "fermi": "A player copies a random neighbour with probability "
    "1 / (1 + exp((own score − neighbour's score) / K)), where K is {noise}.",
    "replicator": "A player copies a random neighbour that scores more, "
    "with a probability proportional to the difference.",
    "proportional": "A player copies itself or a neighbour, drawn in proportion to score to the power {exponent}.",
    "death_birth": f"A player is replaced by a neighbour's offspring, drawn in proportion to {_WEIGHT} "
    "(death-birth updating).",
    "birth_death": f"A parent is drawn in proportion to {_WEIGHT}, "
    "and its offspring replaces a random neighbour (birth-death updating).",
}
_TIMINGS = {
    "synchronous": "All sites are updated at once.",
    "random_sequential": "Sites are updated one at a time in random order, "
    "and a generation (a Monte Carlo step) is one update for each site on average.",
    "continuous": "Each site is updated by its own Poisson clock of rate 1, and a generation is one unit of time.",
}


def words_for(key: str) -> list[str] | None:
    match key.split("."):
        case ["payoff", own, other]:
            return [f"payoff of {own} against {other}", "payoff"]
    return _WORDS.get(fold(key))


def _population(scenario: PlayersScenario) -> str:
    if (network := scenario.network) is None:
        edges = "periodic" if scenario.periodic else "fixed"
        lattice = _NEIGHBOURS[scenario.neighbourhood] + (" of radius {radius}" if scenario.radius > 1 else "")
        return f"Players live on a {lattice}, of size {{size}}, with {edges} boundaries."
    sizes = ", ".join(
        f"{key} {{network.{key}}}"
        for key in ("size", "nodes", "degree", "rewiring")
        if getattr(network, key) is not None
    )
    which = "a network of the kind {network.kind}" if network.kind else "the network in {network.file}"
    return f"Players live on {which}{f' ({sizes})' if sizes else ''}."


def _game(scenario: PlayersScenario) -> str:
    score = f"A score is the {scenario.score} of a player's payoffs."
    if isinstance(scenario, PublicGoodsScenario):
        punishing = (
            " The fine is {fine}, and the cost of punishing {punishment_cost}." if scenario.has_punishers else ""
        )
        group = "Each heads a group of itself and its neighbours"
        return f"{group}, which plays a public goods game with synergy factor {{r}}.{punishing} {score}"
    if not isinstance(scenario, MatrixScenario):
        return ""
    if isinstance(scenario, DilemmaScenario):
        payoffs = "; ".join(f"{name} = {{payoff.{name}}}" for name in "RSTP")
    else:
        payoffs = "; ".join(
            f"{key.split('.')[1]} against {key.split('.')[2]}: {{{key}}}" for row in scenario.payoff_keys for key in row
        )
    partners = "every neighbour and with itself" if scenario.self_interaction else "every neighbour"
    return f"Each plays with {partners}, for these payoffs: {payoffs}. {score}"


def methods_of(scenario: PlayersScenario) -> dict[str, str]:
    mutation = "After each update, a player takes a random strategy with probability {mutation}."
    return {
        "strategies": "The strategies are " + ", ".join(scenario.strategies) + ".",
        "population": _population(scenario),
        "game": _game(scenario),
        "update": _UPDATES[scenario.update],
        "mutation": mutation if scenario.mutation else "",
        "empty": "An empty site stays empty." if scenario.empty == "vacant" else "",
        "timing": _TIMINGS[scenario.timing],
        "start": "The start is {initial}.",
    }
