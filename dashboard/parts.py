"""What several pages are built from."""

import argparse
from pathlib import Path
from typing import Any

import streamlit as st
from jinja2 import Environment, FileSystemLoader

from gridkin.dashboard.lab_models import offer
from gridkin.dashboard.state import Dashboard
from gridkin.scenario.rule_files import read_rule

HERE = Path(__file__).resolve().parent
_parser = argparse.ArgumentParser()
_parser.add_argument("folder", nargs="?", type=Path, default=Path("results"))
_parser.add_argument("--page", default="", help="where the printed link leads")
_parser.add_argument("--no-token", action="store_true")
_parser.add_argument("--rule", type=Path, action="append", default=[])
ARGUMENTS = _parser.parse_args()
for _path in ARGUMENTS.rule:
    offer(read_rule(_path))
DASHBOARD = Dashboard(ARGUMENTS.folder)
_TEMPLATES = Environment(loader=FileSystemLoader(HERE / "templates"), autoescape=True)


def show(piece: str, *values: Any) -> None:
    """A macro of templates/pieces.html. Text from a file goes through here: Streamlit would read it as Markdown."""
    st.html(str(getattr(_TEMPLATES.get_template("pieces.html").module, piece)(*values)))


def mount(script: str, **data: Any) -> None:
    """Run a script of browser/. It starts again when `data` changes."""
    # On one line, Streamlit would take this for a path.
    loader = (
        f'const url = new URL("gridkin/browser/{script}.js", location);\nexport default (await import(url)).default;'
    )
    st.components.v2.component(f"gridkin_{script}", js=loader, isolate_styles=False)(key=script, data=data)
