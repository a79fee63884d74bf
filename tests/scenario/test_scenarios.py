import json
import resource
from fractions import Fraction

import numpy as np
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

import gridkin
from gridkin.core.numbers import exact, spelled
from gridkin.models.life.keys import read_rule
from gridkin.scenario.resolving import load_scenario, resolve
from gridkin.scenario.yamlfile import parse_yaml, to_yaml

DILEMMA, LIFE = "model: dilemma\ngenerations: 2\n", "model: life\ngenerations: 2\n"


def read(tmp_path, text):
    (path := tmp_path / "mon scénario.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_scenario(path, {})[0].scenario


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("\ufeff" + DILEMMA.replace("\n", "\r\n"), DILEMMA),
        (DILEMMA.encode("utf-16"), DILEMMA),
        (DILEMMA + "payoff:\n\xa0\xa0T:\xa01.5", DILEMMA + "payoff: {T: 1.5}"),
        ("Model: Dilemma\nGenerations: 2.0", DILEMMA),
        (DILEMMA + "neighborhood: Moore", DILEMMA),
        (DILEMMA + "neighborhood: von Neumann", DILEMMA + "neighbourhood: von_neumann"),
        (DILEMMA + "timing: Random-Sequential\nempty: colonized", DILEMMA + "timing: random_sequential"),
        (DILEMMA + "self-interaction: no\nrecord every: 1e3", DILEMMA + "self_interaction: false\nrecord_every: 1000"),
        (DILEMMA + "payoff: {t: 1.8000000000000007, S: −.5}", DILEMMA + "payoff: {T: 9 / 5, S: -1/2}"),
        (DILEMMA + "size: [30,30]\nseed: 010", DILEMMA + "seed: 10"),
        (DILEMMA + "initial:\npayoff:\n", DILEMMA),
        (LIFE + "mutation: 1e-2", LIFE + "mutation: 0.01"),
        (LIFE + "rule: 23/3", LIFE),
        ("model:\tlife\t\n\t\n\t# a note\ngenerations: 2\t# short\n", LIFE),
        (LIFE + "initial: Null", LIFE),
        ("<<: [{model: life, size: 9}, {size: 8, generations: 2}]", LIFE + "size: 9"),
        ("%YAML 1.2\n---\n" + LIFE + "...\n", LIFE),
        (LIFE + "rule: HighLife", LIFE + "rule: B36/S23"),
        (LIFE + "rule: Day & Night", LIFE + "rule: B3678/S34678"),
        (LIFE + "rule: B3/S23:T20,10", LIFE + "size: [10, 20]"),
        (LIFE + "rule: Life:P9\nsize: 9", LIFE + "size: 9\nboundary: fixed"),
        (LIFE + "rule: b63s32", LIFE + "rule: B36/S23"),
        (LIFE + "initial: {genome: g001100000}", LIFE + "initial: {genome: [0,0,1,1,0,0,0,0,0]}"),
    ],
)
def test_as_people_type_it(tmp_path, typed, clean):
    assert read(tmp_path, typed) == read(tmp_path, clean)


def test_values_arrive_as_meant(tmp_path):
    scenario = read(tmp_path, LIFE + "mutation: 1e-2\ninitial: {genome: 001100000}\nrule: {0: 23/3, 500: 23/36}")
    assert (scenario.mutation, scenario.initial.genome, scenario.initial.density) == (0.01, "001100000", 0.3)
    assert scenario.rule == {0: "B3/S23", 500: "B36/S23"}
    assert dict(read(tmp_path, DILEMMA + "payoff: {T: 23/3}").payoff) == {"R": 1, "S": 0, "T": Fraction(23, 3), "P": 0}


def test_numpy_numbers_are_numbers():
    keys = {
        "size": np.array([5, 6]),
        "generations": np.int64(1),
        "payoff": {"T": np.float64(1.8), "S": np.float32(0.1)},
    }
    scenario = resolve({"model": "dilemma", "self_interaction": np.False_} | keys).scenario
    assert (scenario.size, scenario.payoff.T, scenario.payoff.S) == ((5, 6), Fraction(9, 5), Fraction(1, 10))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("generations: 2", "model: this key is required"),
        ("model: dilema", "model: 'dilema' is not known; did you mean 'dilemma'"),
        ("model: life", "generations: this key is required"),
        ("model: life\ngeneratoins: 2", "generatoins: unknown key; did you mean 'generations'"),
        (DILEMMA + "update: fermy", "update: 'fermy' is not known; did you mean 'fermi'"),
        (DILEMMA + "initial: {cooperator: 0.5}", "initial.cooperator: unknown key; did you mean 'cooperators'"),
        (DILEMMA + "payoff: {Q: 1}", "payoff.Q: unknown key; choose from R, S, T, P"),
        (DILEMMA + "payoff: {T: 1,85}", "line 3: payoff.T: '1,85' looks like a decimal comma"),
        (DILEMMA + "payoff:\n  T: 1,85", "payoff.T: '1,85' has a comma"),
        (DILEMMA + "payoff: {T: 1/0}", "payoff.T: '1/0' divides by zero"),
        (DILEMMA + "payoff: {T: .nan}", "payoff.T: expected a number"),
        (DILEMMA + "payoff: {T: 1e999999999}", "payoff.T: expected a number"),
        (DILEMMA + "size: 9\nsize: 10", "line 4: size: this key is repeated"),
        (DILEMMA + "neighborhood: moore\nneighbourhood: moore", "neighbourhood: repeats the key"),
        (DILEMMA + "size: 2", "size: should be greater than or equal to 3"),
        (DILEMMA + "size: 1000000", "size: should be less than or equal to 32768"),
        (DILEMMA + "size: 30000", "size: .* past the limit"),
        (DILEMMA + "size: 9.5", "size: expected a whole number"),
        (DILEMMA + "noise: 0", "noise: should be greater than 0"),
        (DILEMMA + "update: proportional\npayoff: {S: -1}", "payoff.S: .*0 or more"),
        (DILEMMA + "initial: {cooperators: 0.7, defectors: 0.4}", "initial: .*more than 1"),
        (DILEMMA + "initial: {cells: [[30, 0]]}", r"initial.cells\[0\] .* does not fit"),
        (DILEMMA + "initial: {cells: [3, 4]}", r"initial.cells\[0\]: expected \[y, x\]"),
        (DILEMMA + "initial: {count: 901}", "initial.count: 901 is more"),
        (LIFE + "rule: B3/S23:T20,10\nsize: 20", "gives another size"),
        (LIFE + "rule: B3/S23:K20*,10", "lacks the grid"),
        ("{model: life, rule: B3/S23:T20,10}", "put it in quotes"),
        (LIFE + "---\n" + LIFE, "line 3: not YAML"),
        (LIFE + "rule: B03/S23", "rule: .*B0"),
        (LIFE + "rule: {5: B3/S23}", "rule: .*generation 0"),
        (LIFE + "initial: {genome: 0011}", "initial.genome: a genome is nine digits"),
        (LIFE + "initial: {genome: 002100000}", "gene_levels of 3"),
        (LIFE + "initial: {density: 0.2, count: 9}", "initial: give density or count"),
        (LIFE + "initial: {active_genes: 8, silent_genes: [2, 3]}", "silent_genes leaves 7"),
        (LIFE + "initial:\n\tdensity: 0.2", "line 4: .*use spaces"),
        (LIFE + "a: &a [*a]", "nested too deeply"),
        (b"model: life # caf\xe9", "not text in UTF-8"),
        ("", "expected lines"),
        ("scenario: {model: life}", "this is a study"),
    ],
)
def test_a_fault_gets_one_line_that_names_it(tmp_path, text, message):
    with pytest.raises(gridkin.Refusal, match=f"mon scénario.yaml: .*{message}") as refusal:
        read(tmp_path, text)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("setting", "named"),
    [("payoff.X=1", "payoff.X"), ("size=1000000", "size"), ("size=20000", "generations"), ("seed", "KEY=VALUE")],
)
def test_the_command_refuses_under_a_memory_cap_and_writes_nothing(tmp_path, cli, setting, named):
    (tmp_path / "run.yaml").write_text("model: dilemma\ngenerations: 100000")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))

    (line,) = cli(
        "run", "run.yaml", "-o", "x.nc", "--set", setting, cwd=tmp_path, status=2, preexec_fn=cap
    ).stderr.splitlines()
    assert named in line
    assert [path.name for path in tmp_path.iterdir()] == ["run.yaml"]


def test_a_history_too_large_for_memory_is_refused_with_the_remedy():
    with pytest.raises(ValueError, match="give an output file"):
        gridkin.simulate({"model": "dilemma", "size": 4096, "generations": 1000})


def test_set_overrides_the_file_and_info_prints_a_scenario(tmp_path, cli):
    (tmp_path / "run.yaml").write_text(LIFE + "record_every: 5\ninitial: {density: 0.2}")
    settings = ["--set", "record-every=2", "--set", "initial.genome=001100000", "--set", "size=[5, 6]"]
    cli("run", "run.yaml", "-o", "new folder/run.nc", *settings, cwd=tmp_path)
    scenario = read(tmp_path, cli("info", tmp_path / "new folder/run.nc").stdout)
    assert scenario == read(
        tmp_path, LIFE + "record_every: 2\nsize: [5, 6]\ninitial: {density: 0.2, genome: 001100000}"
    )


@given(st.fractions(max_denominator=10**30).filter(lambda number: abs(number) < 10**30))
def test_a_fraction_survives_json(number):
    assert exact(json.loads(json.dumps(spelled(number)))) == number


@given(st.fractions(-100, 100, max_denominator=10**5), st.floats(-5e-13, 5e-13))
def test_a_float_stands_for_the_simplest_fraction_near_it(number, error):
    assert exact(float(number) + error) == number


@given(st.sets(st.sampled_from("12345678")), st.sets(st.sampled_from("012345678")))
def test_every_spelling_of_a_rule_agrees(born, survive):
    b, s = "".join(sorted(born)), "".join(sorted(survive))
    assert {read_rule(text) for text in (f"b{b}s{s[::-1]}", f"{s}/{b}", f"S{s}/B{b}")} == {f"B{b}/S{s}"}


@given(
    st.recursive(
        st.text("abc019 :,é", min_size=1),
        lambda inner: st.lists(inner) | st.dictionaries(st.text("xyz", min_size=1), inner),
        max_leaves=9,
    )
)
@example({"x": {"x": ":0", "?y": "?"}})
def test_yaml_round_trips_as_text(value):
    assert parse_yaml(yaml.safe_dump(value)) == parse_yaml(to_yaml(value)) == value


@settings(max_examples=600)
@given(st.data())
def test_a_mangled_scenario_is_read_or_refused(tmp_path_factory, data):
    text = data.draw(
        st.sampled_from(
            [
                DILEMMA
                + "payoff: {T: 9/5}\nsize: [9, 9]\ninitial:\n  blocks: [{at: [1, 2], size: 2}]\n  cells: [[1, 1]]\n",
                LIFE + "rule: {0: B3/S23, 5: 23/36}\ninitial: {genomes: {001100000: 0.5}, count: 9}\n",
            ]
        )
    )
    at = data.draw(st.integers(0, len(text)))
    text = (
        text[:at]
        + data.draw(st.text("{}[]:,-&*!?~\n\t 09e./\x00", max_size=3))
        + text[at + data.draw(st.integers(0, 9)) :]
    )
    try:
        scenario = read(tmp_path_factory.getbasetemp(), text)
    except gridkin.Refusal as refusal:
        problem = str(refusal)
    else:
        problem = "" if resolve(scenario.dump()).scenario == scenario else "\n"
    assert "\n" not in problem
