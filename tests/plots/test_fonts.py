"""Text in any script is drawn, or the user is told that it cannot be."""

import warnings

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure

from gridkin.plots.fonts import fonts_for

UNASSIGNED = "\U00020000\U0002a6d0"  # rare Chinese characters, which only very large fonts have


def test_an_installed_font_supplies_what_the_default_lacks(monkeypatch):
    other = font_manager.findfont("STIXGeneral")  # it comes with matplotlib, and has a script g that DejaVu lacks
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [other])
    assert fonts_for("Tőke") == (["DejaVu Sans"], "")
    families, missing = fonts_for("合作 \N{SCRIPT SMALL G}")
    assert (families, missing) == (["DejaVu Sans", "STIXGeneral"], "合作")
    with mpl.rc_context({"font.family": families}), warnings.catch_warnings(action="error"):
        (figure := Figure()).suptitle("\N{SCRIPT SMALL G}")
        figure.draw_without_rendering()


def test_characters_that_no_font_has_are_named_in_the_terminal_and_the_report(tmp_path, cli):
    missing = fonts_for(UNASSIGNED)[1]
    (tmp_path / "s.yaml").write_text(f"title: 合作 {UNASSIGNED}\nscenario: {{model: life, generations: 1}}", "utf-8")
    said = cli("reproduce", "s.yaml", cwd=tmp_path).stdout
    for text in (said, (tmp_path / "results/report.html").read_text("utf-8")):
        assert ("no installed font has" in text) == bool(missing)
        assert missing in text
