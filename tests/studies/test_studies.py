"""Reading and planning a study, which runs nothing."""

import json
from fractions import Fraction

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import gridkin
from gridkin.bundle import ROOT
from gridkin.studies.axes import read_axis
from gridkin.studies.plan import Request, in_batches, plan_runs
from gridkin.studies.study import catalogue, find_studies, load_study

BASE = "scenario: {model: dilemma, size: 10, generations: 20}\n"


def plan(tmp_path, text, **options):
    (path := tmp_path / "study.yaml").write_text(text, encoding="utf-8")
    return [run for run, _ in plan_runs(Request(path, **options))[0]]


def labels(tmp_path, vary, base=BASE):
    return [list(run["labels"].values()) for run in plan(tmp_path, f"{base}vary: {vary}")]


def test_the_catalogue_is_whole():
    assert len(catalogue()) == 24


@pytest.mark.parametrize("name", catalogue())
def test_a_bundled_study_fits_the_schema_and_plans_at_both_sizes(name):
    path, schema = catalogue()[name], json.loads((ROOT / "workflow/schemas/study.schema.json").read_text())
    jsonschema.validate(keys := yaml.safe_load(path.read_text(encoding="utf-8")), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(keys | {"scenario": keys["scenario"] | {"sise": 3}}, schema)
    study = load_study(path)
    assert all((study.title, study.caption, study.source, study.module))
    assert bool(study.scale) == bool(study.full)
    usual, full = (sum(cost.seconds for _, cost in plan_runs(Request(path, full))[0]) for full in (False, True))
    assert full > 5 * usual if study.full else full == usual
    assert not load_study(path, full=True).scale


def test_a_range_is_exact_and_gives_the_runs_that_a_list_gives(tmp_path):
    by_range = plan(tmp_path, BASE + "vary: {payoff.T: {from: 1.1, to: 2, step: 0.1}}")
    assert [run["labels"]["payoff.T"] for run in by_range] == [1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2]
    assert by_range[7]["cube"] == plan(tmp_path, BASE + "vary: {payoff.T: [9/5]}")[0]["cube"]
    assert labels(tmp_path, "{size: {from: 9, to: 4, step: -3}}") == [[9], [6]]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1 + r", "13/10"),
        ("-r", "-3/10"),
        ("2r-1", "-2/5"),
        ("1 - r/2", "17/20"),
        ("1e-1 + r*3", "1"),
        ("1/3*r", "1/10"),
        ("2", "2"),
    ],
)
def test_keys_move_together_exactly(formula, value):
    assert read_axis("r", {"values": ["0.3"], "set": {"payoff.T": formula}})[0].changes == {"payoff.T": Fraction(value)}


@given(st.text("r01.+-*/ e()", max_size=8))
def test_a_formula_is_refused_or_means_what_python_would(formula):
    try:
        (setting,) = read_axis("r", {"values": [3], "set": {"key": formula}})
        expected = eval(formula.strip(), {"r": 3})
    except (gridkin.Refusal, SyntaxError):  # Python wants a star in `2r`
        return
    assert float(setting.changes["key"]) == pytest.approx(expected, abs=1e-11)


def test_labels_are_the_checked_values(tmp_path):
    assert labels(tmp_path, "{neighborhood: [Moore, von Neumann], self_interaction: [no]}") == [
        ["moore", False],
        ["von_neumann", False],
    ]
    assert labels(tmp_path, "{size: [9, [9, 12]]}") == [[9], ["9x12"]]
    life = "scenario: {model: life, generations: 1}\n"
    assert labels(tmp_path, "{initial.genome: [001100000], rule: [23/3]}", life) == [["g001100000", "B3/S23"]]


def test_a_seed_depends_only_on_the_base_seed_and_the_replicate(tmp_path):
    few = plan(tmp_path, BASE + "vary: {payoff.T: [1.5]}\nreplicates: 1")
    more = plan(tmp_path, BASE + "vary: {payoff.T: [1.2, 1.5]}\nreplicates: 10")
    assert few[0]["cube"] == more[10]["cube"]
    assert [run["seed"] for run in more[:10]] == [run["seed"] for run in more[10:]]
    assert [run["seed"] for run in more[:2]] == [0, 0x5CC3A6551605]
    others = plan(tmp_path, BASE + "replicates: 10", seed=1)
    assert len({run["seed"] for run in more + others}) == 20


def test_batches_hold_every_run_once_and_ask_for_room_by_size(tmp_path):
    plan(tmp_path, BASE + "vary: {size: [50, 4000]}\nreplicates: 300")
    runs = plan_runs(Request(tmp_path / "study.yaml"))[0]
    batches = list(in_batches(runs))
    assert [run for batch, _ in batches for run in batch] == [run for run, _ in runs]
    assert 10 < len(batches) < 100
    assert len(batches[0][0]) > 100
    assert batches[-1][1].memory_mb > 2 * runs[0][1].memory_mb


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BASE + "replicate: 3", "replicate: unknown key; did you mean 'replicates'"),
        (BASE + "vary: {payof.T: [1]}", "payof: unknown key; did you mean 'payoff'"),
        (BASE + "vary: {update: [best, fermy]}", "did you mean 'fermi'"),
        (BASE + "vary: {payoff.T: 1.5}", "vary.payoff.T: expected a list"),
        (BASE + "vary: {payoff.T: [1,7, 1,85]}", "'1,7' looks like a decimal comma"),
        (BASE + "vary: {payoff.T: [1,5]}", "'1,5' looks like a decimal comma"),
        (BASE + "vary: {payoff.T: [1.8, 9/5]}", "repeated"),
        (BASE + "vary: {payoff.T: {from: 1, to: 2, stepp: 1}}", "did you mean 'step'"),
        (BASE + "vary: {payoff.T: {from: 2, to: 1}}", "never lead"),
        (BASE + "vary: {payoff.T: {from: 1, to: 2, step: 1e-9}}", "limit"),
        (BASE + "vary: {r: {values: [1], set: {payoff.T: r*r}}}", "not a straight line"),
        (BASE + "vary: {payoff.T: [1], r: {values: [1], set: {payoff.T: r}}}", "sets too"),
        (BASE + "vary: {payoff.T: [1], payoff: [{S: 1}]}", "sets too"),
        (BASE + "vary: {outcome: {cases: {a: {}}}}", "column of this name"),
        (BASE + "vary: {size: {from: 3, to: 2000}}\nreplicates: 1000", "past the limit"),
        (BASE + "burn_in: 20", "burn_in"),
        (BASE + "module: conwy", "did you mean 'conway'"),
        (BASE + "full: {replicats: 3}", "did you mean 'replicates'"),
        (BASE + "sweeps: {a/b: {}}", "a/b"),
        ("model: life\ngenerations: 3", "this is a scenario"),
    ],
)
def test_a_fault_anywhere_is_named(tmp_path, text, message):
    with pytest.raises(gridkin.Refusal, match=f"study.yaml: .*{message}"):
        plan(tmp_path, text)


def test_a_wrong_name_gets_the_nearest():
    with pytest.raises(gridkin.Refusal, match="did you mean 'life-two-genes'"):
        find_studies(["life-2-genes"])


def test_a_typo_in_the_last_study_stops_the_first_and_a_dry_run_writes_nothing(tmp_path, cli):
    (tmp_path / "good.yaml").write_text(BASE + "replicates: 7")
    (tmp_path / "bad.yaml").write_text(BASE + "vary: {size: [9, 2]}")
    (line,) = cli("reproduce", "good.yaml", "bad.yaml", cwd=tmp_path, status=2).stderr.splitlines()
    assert "bad.yaml: size" in line
    assert "good: 7 runs" in cli("reproduce", "good.yaml", "--dry-run", cwd=tmp_path).stdout
    assert cli("reproduce", "--list", cwd=tmp_path).stdout.count("\n") == len(catalogue())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.yaml", "good.yaml"]
