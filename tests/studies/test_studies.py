"""Reading and planning a study, which runs nothing."""

import json
import re
from fractions import Fraction

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import gridkin
from gridkin.core.bundle import ROOT
from gridkin.studies.axes import Range, read_axis
from gridkin.studies.plan import BatchName, plan_study
from gridkin.studies.runs import checked_runs, runs_of
from gridkin.studies.study import Request, catalogue, find_studies, load_study

CONWAY = "scenario: {model: life, generations: 20, initial: {active_genes: 0}}\n"
BASE = "scenario: {model: dilemma, size: 10, generations: 20}\n"


def plan(tmp_path, text, **options):
    (path := tmp_path / "study.yaml").write_text(text, encoding="utf-8")
    study = plan_study(Request(path, **options), tmp_path / "results").study
    return list(checked_runs(study, tmp_path))


def labels(tmp_path, vary, base=BASE):
    return [list(run.point.labels.values()) for run in plan(tmp_path, f"{base}vary: {vary}")]


def test_the_catalogue_is_whole():
    assert len(catalogue()) == 32


@pytest.mark.parametrize("name", catalogue())
def test_a_bundled_study_fits_the_schema_and_plans_at_both_sizes(name, tmp_path):
    path, schema = catalogue()[name], json.loads((ROOT / "workflow/schemas/study.schema.json").read_text())
    jsonschema.validate(keys := yaml.safe_load(path.read_text(encoding="utf-8")), schema)
    model = "game" if (named := keys["scenario"]["model"]).endswith(".py") else named  # a rule may have any key
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(keys | {"scenario": keys["scenario"] | {"model": model, "sise": 3}}, schema)
    study = load_study(path)
    assert all((study.title, study.caption, study.source, study.module))
    assert bool(study.scale) == bool(study.full)
    plans = [plan_study(Request(path, full), tmp_path) for full in (False, True)]
    usual, full = (sum(run.cost.seconds for run in plan.runs) for plan in plans)
    assert full > 5 * usual if study.full else full == usual
    assert not plans[1].study.scale


def test_a_range_is_exact_and_gives_the_runs_that_a_list_gives(tmp_path):
    by_range = plan(tmp_path, BASE + "vary: {payoff.T: {from: 1.1, to: 2, step: 0.1}}")
    assert [run.point.labels["payoff.T"] for run in by_range] == [1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2]
    assert by_range[7].id == plan(tmp_path, BASE + "vary: {payoff.T: [9/5]}")[0].id
    assert labels(tmp_path, "{size: {from: 9, to: 4, step: -3}}") == [[9], [6]]


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("1 + r", "13/10"),
        ("-r", "-3/10"),
        ("2*r-1", "-2/5"),
        ("(1 + r) / (1 − r)", "13/7"),
        ("r^2", "9/100"),
        ("1 - r/2", "17/20"),
        ("1e-1 + r*3", "1"),
        ("1/3*r", "1/10"),
        ("2", "2"),
        ("1 + 2r", "8/5"),
    ],
)
def test_keys_move_together_exactly(formula, value):
    assert read_axis("r", {"values": ["0.3"], "set": {"payoff.T": formula}}).setting(0).changes == {
        "payoff.T": Fraction(value)
    }


@given(st.text("r01.+-*/ e()", max_size=8))
def test_a_formula_is_refused_or_means_what_python_would(formula):
    try:
        setting = read_axis("r", {"values": [3], "set": {"key": formula}}).setting(0)
    except gridkin.Refusal:
        return
    expected = eval(re.sub(r"([\d.]) *r", r"\1*r", formula.strip()), {"r": 3})
    assert float(setting.changes["key"]) == pytest.approx(expected, abs=1e-11, rel=1e-11)


def test_labels_are_the_checked_values(tmp_path):
    assert labels(tmp_path, "{neighborhood: [Moore, von Neumann], self_interaction: [no]}") == [
        ["moore", False],
        ["von_neumann", False],
    ]
    assert labels(tmp_path, "{size: [9, [9, 12]]}") == [[9], ["9x12"]]
    life = "scenario: {model: life, generations: 1}\n"
    assert labels(tmp_path, "{initial.genome: [001100000], rule: [23/3]}", life) == [["g001100000", "B3/S23"]]


def test_two_whole_numbers_need_no_space_and_a_quantity_may_have_any_name(tmp_path):
    assert labels(tmp_path, "{initial.active_genes: [0,2]}", CONWAY) == [[0], [2]]
    (run,) = plan(tmp_path, BASE + "vary: {b/c: {values: [4], set: {payoff.T: 1 + 1/b/c}}}")
    assert Fraction(5, 4) == run.recipe().scenario.payoff.T
    assert read_axis("lambda", {"values": [2], "set": {"key": "10**-lambda"}}).setting(0).changes["key"] * 100 == 1


def test_a_seed_depends_only_on_the_base_seed_and_the_replicate(tmp_path):
    few = plan(tmp_path, BASE + "vary: {payoff.T: [1.5]}\nreplicates: 1")
    more = plan(tmp_path, BASE + "vary: {payoff.T: [1.2, 1.5]}\nreplicates: 10")
    assert few[0].id == more[10].id
    assert [run.seed for run in more[:10]] == [run.seed for run in more[10:]]
    assert [run.seed for run in more[:2]] == [0, 0x5CC3A6551605]
    others = plan(tmp_path, BASE + "replicates: 10", seed=1)
    assert len({run.seed for run in more + others}) == 20


def test_batches_hold_every_run_once_and_ask_for_room_by_size(tmp_path):
    runs = plan(tmp_path, BASE + "vary: {size: [50, 4000]}\nsweeps: {a: {replicates: 300}, b: {replicates: 7}}")
    planned = plan_study(Request(tmp_path / "study.yaml"), tmp_path)
    spans = [BatchName.parse(name)[1:3] for name in planned.batches]
    assert [run.id for span in spans for run in runs_of(planned.study, tmp_path, *span)] == [run.id for run in runs]
    assert 10 < len(spans) < 100
    assert spans[0][1] > 100
    assert list(planned.batches.values())[-1].memory_mb > 2 * planned.runs[0].cost.memory_mb


def test_an_oversized_study_is_refused_before_a_range_is_expanded(tmp_path, monkeypatch):
    made = []
    monkeypatch.setattr(Range, "value", lambda self, index: made.append(index) or self.first)
    with pytest.raises(gridkin.Refusal, match="810,000,000,000 runs, past the limit"):
        plan(tmp_path, BASE + "vary: {seed: {from: 1, to: 9e5}, r: {values: {from: 1, to: 9e5}, set: {payoff.T: r}}}")
    assert made == [0, 0]


@pytest.mark.parametrize(
    "text",
    [
        BASE + "vary: {noise: [0.1, 0.5], update: [best, fermi]}",
        BASE + "vary: {noise: [0.1]}",
        BASE + "vary: {empty: [vacant, colonised], initial: [{cooperators: 0.4, defectors: 0.4}]}",
        CONWAY + "vary: {inheritance: [last_mover, crossover], mutation: [0, 0.1]}",
        CONWAY + "vary: {seed: [1, 2]}",
    ],
)
def test_a_key_that_matters_somewhere_may_be_varied(tmp_path, text):
    assert plan(tmp_path, text)


def test_the_burn_in_is_half_of_each_run_unless_it_is_given(tmp_path):
    assert [run.point.burn_in for run in plan(tmp_path, BASE + "vary: {generations: [0, 1, 21]}")] == [0, 0, 10]
    assert plan(tmp_path, BASE + "burn_in: 0")[0].point.burn_in == 0


def test_another_seed_reaches_every_sweep(tmp_path):
    runs = plan(tmp_path, BASE + "sweeps: {a: {}, b: {scenario: {seed: 0}}}", seed=5)
    assert [run.seed for run in runs] == [5, 5]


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
        (BASE + "vary: {r: {values: [1], set: {payoff.T: 2x}}}", "not a formula in r"),
        (BASE + "vary: {r: {values: [1], set: {payoff.T: exit(r)}}}", "not a formula in r"),
        (BASE + "vary: {r: {values: [1, 0], set: {payoff.T: 1/r}}}", "has no value at r = 0"),
        (BASE + "vary: {r: {values: [9], set: {payoff.T: r**r**r**r}}}", "too large"),
        (BASE + "sweeps: {a: {vary: {r: {values: [0,5], set: {payoff.T: r}}}}}", "'0,5' looks like a decimal comma"),
        (BASE + "vary: {payoff.T: [1], r: {values: [1], set: {payoff.T: r}}}", "sets too"),
        (BASE + "vary: {payoff.T: [1], payoff: [{S: 1}]}", "sets too"),
        (BASE + "vary: {outcome: {cases: {a: {}}}}", "column of this name"),
        (BASE + "vary: {size: {from: 3, to: 2000}}\nreplicates: 1000", "past the limit"),
        (CONWAY + "vary: {leading_share: {cases: {a: {}}}}", "column of this name"),
        (BASE + "burn_in: 20", "burn_in"),
        (BASE + "keep: table", "did you mean 'tables'"),
        (BASE + "source: {citation: x, grade: recalled}", "'recalled' is not known"),
        (BASE + "vary: {noise: [0.1, 0.5]}", "noise has no effect on any run .* only `update: fermi` uses it"),
        (BASE + "vary: {K: {values: [1, 2], set: {noise: K, payoff.T: K}}}", "noise has no effect"),
        (BASE + "vary: {m: {cases: {a: {}, b: {exponent: 2}}}, update: [best, fermi]}", "exponent has no effect"),
        (BASE + "sweeps: {a: {vary: {noise: [1, 2]}}, b: {scenario: {update: fermi}}}", "noise has no effect"),
        (BASE + "vary: {empty: [vacant, colonised]}", "no cell starts empty"),
        (BASE + "vary: {seed: [1, 2], initial.cells: [[[1, 1]]]}", "seed has no effect"),
        (CONWAY + "vary: {inheritance: [last_mover, crossover]}", "all cells have one genome"),
        (CONWAY + "vary: {gene_levels: [2, 10]}", "gene_levels has no effect"),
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
