"""The games as docs/games.md words them: slow, in fractions, and sharing no code with the kernels.

A state is a flat list of codes, and `near[site]` lists a site's neighbours in order.
"""

import math
from fractions import Fraction

from tests.reference.chance import Draw

EMPTY = 0
UPDATE, MUTATION, CLOCK = 1, 2, 3


def matrix(scenario):
    p = scenario.payoff
    return [[p.R, p.S], [p.T, p.P]] if scenario.model == "dilemma" else p


def from_group(scenario, state, members, site):
    name = {member: scenario.strategies[state[member] - 1] for member in members}
    payers = [member for member in members if name[member] in ("cooperator", "moralist")]
    punishers = [member for member in members if name[member] in ("moralist", "immoralist")]
    payoff = scenario.r * len(payers) / len(members) - (site in payers)
    for other in set(members) - {site}:
        if site not in payers and other in punishers:
            payoff -= scenario.fine / (len(members) - 1)
        if site in punishers and other not in payers:
            payoff -= scenario.punishment_cost / (len(members) - 1)
    return payoff


def score(scenario, near, state, site):
    if scenario.model == "public_goods":
        groups = [[one for one in [head, *near[head]] if state[one]] for head in [site, *near[site]] if state[head]]
        payoffs = [from_group(scenario, state, members, site) for members in groups if len(members) > 1]
    else:
        rivals = near[site] + [site] * scenario.self_interaction
        payoffs = [matrix(scenario)[state[site] - 1][state[rival] - 1] for rival in rivals if state[rival]]
    return sum(payoffs, Fraction(0)) / (len(payoffs) if scenario.score == "mean" and payoffs else 1)


def chance_to_copy(scenario, near, state, site, other):
    gain = score(scenario, near, state, other) - score(scenario, near, state, site)
    if scenario.update == "fermi":
        exponent = -float(gain) / scenario.noise
        return 0.0 if exponent > 700 else 1 / (1 + math.exp(exponent))
    if scenario.network:
        games = max(len(near[site]), len(near[other]))
    else:
        r = scenario.radius
        games = {"moore": 4, "von_neumann": 2, "hexagonal": 3}[scenario.neighbourhood] * r * (r + 1)
    games = 1 if scenario.score == "mean" else games + scenario.self_interaction
    payoffs = [payoff for row in matrix(scenario) for payoff in row]
    if gain <= 0:
        return 0
    return min(1, gain / (games * (max(payoffs) - min(payoffs)))) if max(payoffs) > min(payoffs) else 1


def weight(scenario, near, state, site):
    points = score(scenario, near, state, site)
    if scenario.update == "proportional":
        return points ** Fraction(scenario.exponent)
    return 1 - Fraction(scenario.selection) * (1 - points)


def drawn_by_weight(weights, dice):
    """A key of `weights`, or None if all are 0."""
    rest = Fraction(dice) * Fraction(sum(weights.values()))
    for key, value in weights.items():
        rest -= Fraction(value)
        if rest < 0:
            return key
    return None


def chances(scenario, near, state, site, drawn):
    """The weight of each code that the site may take, in the order in which the dice meet them."""
    own = state[site]
    if drawn is None or (own == EMPTY and scenario.empty == "vacant"):
        return {own: 1}
    if scenario.update in ("fermi", "replicator"):
        if EMPTY in (own, state[drawn]) or own == state[drawn]:
            return {state[drawn] or own: 1}
        chance = chance_to_copy(scenario, near, state, site, drawn)
        return {state[drawn]: chance, own: 1 - chance}
    players = [one for one in [site] * (scenario.update != "death_birth") + near[site] if state[one]]
    if scenario.update == "best":
        scores = {one: score(scenario, near, state, one) for one in players}
        winners = {state[one] for one in players if scores[one] == max(scores.values())}
        return {winners.pop() if len(winners) == 1 else own: 1}
    weights = dict.fromkeys(range(1, len(scenario.strategies) + 1), 0)
    for one in players:
        weights[state[one]] += weight(scenario, near, state, one)
    return weights if any(weights.values()) else {own: 1}


def mutated(scenario, code, generation, update):
    draw = Draw(scenario.seed, generation, MUTATION, update)
    other = draw.choice(range(1, len(scenario.strategies) + 1))
    return other if code != EMPTY and draw.uniform() < scenario.mutation else code


def updated(scenario, near, state, site, draw, generation, update):
    drawn = draw.choice(near[site]) if near[site] else None
    code = drawn_by_weight(chances(scenario, near, state, site, drawn), draw.uniform())
    return mutated(scenario, code, generation, update)


def birth_death(scenario, near, state, generation):
    for event in range(len(state)):
        first, second = (Draw(scenario.seed, generation, UPDATE, 2 * event + n) for n in (0, 1))
        weights = {site: weight(scenario, near, state, site) for site, code in enumerate(state) if code}
        parent = drawn_by_weight(weights, first.uniform())
        if parent is not None and near[parent]:
            site = second.choice(near[parent])
            if state[site] or scenario.empty == "colonised":
                state[site] = mutated(scenario, state[parent], generation, event)


def continuous(scenario, near, state, generation):
    def may_change(site):
        has_rival = any(state[other] not in (EMPTY, state[site]) for other in near[site])
        return has_rival or scenario.mutation > 0 if state[site] else has_rival and scenario.empty == "colonised"

    active, time, event = list(filter(may_change, range(len(state)))), 0, 0
    while active:
        time -= math.log(1 - Draw(scenario.seed, generation, CLOCK, event).uniform()) / len(active)
        if time >= 1:
            return
        draw = Draw(scenario.seed, generation, UPDATE, event)
        site = draw.choice(active)
        old, state[site] = state[site], updated(scenario, near, state, site, draw, generation, event)
        if state[site] != old:
            active += [other for other in near[site] if other not in active]
        event += 1


def step(scenario, near, before, generation):
    """The state of `generation`, from the one before."""
    state = list(before)
    if scenario.update == "birth_death":
        birth_death(scenario, near, state, generation)
    elif scenario.timing == "continuous":
        continuous(scenario, near, state, generation)
    else:
        for update in range(len(state)):
            draw = Draw(scenario.seed, generation, UPDATE, update)
            site, seen = (
                (update, before) if scenario.timing == "synchronous" else (draw.choice(range(len(state))), state)
            )
            state[site] = updated(scenario, near, seen, site, draw, generation, update)
    return state
