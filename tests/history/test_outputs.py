"""Nothing of the user's is replaced, and no signal is lost."""

import signal
import stat
import subprocess
import sys
import time
import weakref

import pytest
import xarray as xr

import gridkin
from gridkin.measures import summarizing as summary

DILEMMA = {"model": "dilemma", "size": 9, "generations": 4}
COMMANDS = {
    "run run.yaml": "out.nc",
    "summarize run.nc": "out.nc",
    "extend run.nc --to 6": "out.nc",
    "export run.nc": "out.csv",
    "replay run.nc": "out.gif",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run.yaml").write_text(str(DILEMMA))
    gridkin.simulate(DILEMMA, output="run.nc").close()
    return tmp_path


@pytest.mark.parametrize(("words", "name"), COMMANDS.items())
def test_a_write_protected_file_needs_force_and_keeps_its_mode(folder, cli, words, name):
    (output := folder / name).write_text("mine")
    output.chmod(0o440)
    assert "write-protected" in cli(*words.split(), "-o", name, status=2).stderr
    assert output.read_text() == "mine"
    cli(*words.split(), "-o", name, "--force")
    assert output.read_bytes() != b"mine"
    assert stat.S_IMODE(output.stat().st_mode) == 0o440


def test_a_netcdf_file_is_replaced_only_by_its_own_kind(folder, cli):
    gridkin.simulate(DILEMMA | {"seed": 1}, output="other.nc").close()
    gridkin.summarize("run.nc", output="summary.nc").close()
    xr.Dataset({"rain": ("day", [1.0])}).to_netcdf("weather.nc")
    xr.Dataset({"rain": ("day", [1.0])}).to_netcdf("classic.nc", format="NETCDF3_CLASSIC")
    (folder / "cut.nc").write_bytes((folder / "run.nc").read_bytes()[:9000])
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert "would replace a cube" in cli("summarize", "run.nc", "-o", "other.nc", status=2).stderr
    for name in ("summary.nc", "weather.nc", "classic.nc", "cut.nc"):
        with pytest.raises(gridkin.Refusal, match="would replace a"):
            gridkin.simulate(DILEMMA, output=name)
    with pytest.raises(gridkin.Refusal, match="its own input"):
        gridkin.summarize("run.nc", output="run.nc", force=True)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert gridkin.summarize("other.nc", output="summary.nc").scenario == xr.load_dataset("other.nc").scenario
    assert gridkin.summarize("run.nc", output="other.nc", force=True).gridkin_content == "summary"


def test_a_csv_folder_holds_the_tables_of_one_run(folder, cli):
    gridkin.simulate({"model": "life", "generations": 2}, output="life.nc").close()
    cli("summarize", "life.nc", "-o", "summary.nc", "--csv", "tables")
    (folder / "tables/series.csv").chmod(0o600)
    cli("summarize", "run.nc", "-o", "summary.nc", "--csv", "tables")
    assert sorted(path.name for path in (folder / "tables").iterdir()) == ["cluster_sizes.csv", "series.csv"]
    assert "cooperator" in (folder / "tables/series.csv").read_text()
    assert stat.S_IMODE((folder / "tables/series.csv").stat().st_mode) == 0o600
    (folder / "tables/genomes.csv").write_text("my own notes")
    cli("summarize", "run.nc", "-o", "summary.nc", "--csv", "tables")
    assert (folder / "tables/genomes.csv").read_text() == "my own notes"


def signal_inside_a_finaliser(number):
    """Python drops any exception that the handler raises there."""
    weakref.finalize(set(), signal.raise_signal, number)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_summarize_command_never_loses_a_signal(folder, number):
    code = f"""
import signal, weakref
from gridkin.cli import main
from gridkin.measures import summarizing as summary
measure = summary.measure_frame
summary.measure_frame = lambda *given: (weakref.finalize(set(), signal.raise_signal, {int(number)}), measure(*given))[1]
main()
"""
    done = subprocess.run([sys.executable, "-c", code, "summarize", "run.nc", "-o", "s.nc"], capture_output=True)
    assert (done.returncode, done.stderr) == (128 + number, b"")
    assert sorted(path.name for path in folder.iterdir()) == ["run.nc", "run.yaml"]


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_summarize_in_python_never_loses_ctrl_c(folder, monkeypatch):
    measure = summary.measure_frame

    def interrupted(*given):
        signal_inside_a_finaliser(signal.SIGINT)
        return measure(*given)

    monkeypatch.setattr(summary, "measure_frame", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        gridkin.summarize("run.nc", output="s.nc")
    signal.signal(signal.SIGINT, before)
    assert not (folder / "s.nc").exists()


def test_under_nohup_a_run_goes_on(folder):
    words = "run run.yaml -o long.nc --set update=fermi --set size=300 --set generations=2000 --set payoff.T=1.4"
    with subprocess.Popen(["nohup", sys.executable, "-m", "gridkin", *words.split()]) as process:
        while not list(folder.glob(".*.tmp")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 0
    assert xr.load_dataset("long.nc").generation[-1] == 2000
