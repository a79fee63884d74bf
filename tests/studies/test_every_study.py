"""Every bundled study at its usual size: its claims hold, and each of them fails under some wrong rule."""

import pytest

from gridkin.studies.published import analysis_named
from gridkin.studies.study import catalogue, load_study
from tests.studies import wrong_rules
from tests.studies.running import runs_of_study
from tests.studies.wrong_rules import CONTENT_STAYS, COUNTS_ITSELF, NEVER_MOVES, OWN_SCORE_LEFT_OUT

SELF_PLAY, NEIGHBOURS, TRANSPOSED = "self-play the other way", "the other neighbourhood", "the payoff matrix transposed"
SWAPPED = "birth and survival swapped"
WRONG_RULES = {
    "amplifiers": ["death before birth"],
    "conway": ["a cell counts itself as a neighbour"],
    "dilution": [SELF_PLAY],
    "hauert-doebeli-2004": ["always the best", TRANSPOSED],
    "hauert-szabo-2005": ["the sucker's payoff left out"],
    "huberman-glance-1993": ["the other timing"],
    "life-changing-rules": ["the schedule of rules ignored", "the last rule of a schedule ignored", "no mutation"],
    "life-evolution": ["no mutation", "every newborn mutates"],
    "life-four-genes": [NEVER_MOVES],
    "life-gene-count": [CONTENT_STAYS, NEVER_MOVES],
    "life-graded-genes": [SWAPPED],
    "life-start-density": [NEVER_MOVES, SWAPPED, "no death by crowding"],
    "life-two-genes": [COUNTS_ITSELF, NEVER_MOVES, SWAPPED],
    "loners": ["the rows of the matrix as its columns", "loners get thrice as much"],
    "noise-and-lattices": ["the temptation a quarter larger", "the temptation a fifth smaller"],
    "nowak-bonhoeffer-may-1994": [TRANSPOSED],
    "nowak-may-1992-fig1": [SELF_PLAY, NEIGHBOURS],
    "nowak-may-1992-fig2a": [SELF_PLAY, NEIGHBOURS],
    "nowak-may-1992-fig2b": [SELF_PLAY],
    "nowak-may-1992-fig3": [SELF_PLAY],
    "nowak-may-1992-variants": [SELF_PLAY],
    "nowak-may-clusters": [SELF_PLAY, "T rounded to one decimal"],
    "nowak-may-regimes": ["T rounded to one decimal"],
    "ohtsuki-2006": ["birth before death", "thrice the selection", TRANSPOSED],
    "public-goods": ["r larger by a tenth", "r halved"],
    "punishment": ["r doubled", "r halved", "the fine and the cost swapped", "punishing costs ten times as much"],
    "rats-lemmings-barrier": [SELF_PLAY],
    "rats-lemmings-clusters": [SELF_PLAY, OWN_SCORE_LEFT_OUT, TRANSPOSED],
    "rock-paper-scissors": ["ten times the mobility", "a tenth of the mobility"],
    "scale-free": ["the other score"],
    "st-plane": ["a random neighbour, whatever its score"],
    "szabo-toke-1998": [SELF_PLAY],
}


def claims_of(name, folder):
    path = catalogue()[name]
    return analysis_named(load_study(path).module).claims(runs_of_study(path, folder))


def test_every_study_has_wrong_rules_to_try():
    assert list(WRONG_RULES) == list(catalogue())


@pytest.mark.slow
@pytest.mark.parametrize("name", WRONG_RULES)
def test_its_claims_hold_and_are_sentences(name, tmp_path):
    claims = claims_of(name, tmp_path)
    assert [claim.claim for claim in claims if claim.verdict in ("failed", "inconclusive")] == []
    assert all(claim.claim[0].isupper() and claim.claim.endswith(".") for claim in claims)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")  # a wrong rule leaves nothing to fit or to average
@pytest.mark.parametrize("name", WRONG_RULES)
def test_each_of_its_claims_fails_under_a_wrong_rule(name, tmp_path):
    verdicts = {}
    for rule in WRONG_RULES[name]:
        with pytest.MonkeyPatch.context() as monkeypatch:
            wrong_rules.apply(monkeypatch, rule)
            for claim in claims_of(name, tmp_path / rule):
                verdicts.setdefault(claim.claim, set()).add(claim.verdict)
    assert verdicts
    assert [claim for claim, seen in verdicts.items() if not seen & {"failed", "measured"}] == []
