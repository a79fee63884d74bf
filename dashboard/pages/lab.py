"""A board to paint and run. Its form is made from the model's typed keys."""

import time
from collections.abc import Callable
from typing import Any

import streamlit as st
from parts import mount, refusals_noted, session, show, show_refusal

from gridkin.core import limits
from gridkin.dashboard.lab_form import Option, options_of
from gridkin.models import definitions

ECHO_SECONDS = 2
TABLE_FORMS = {
    "Not set": {},
    "A grid of state codes": {"table": "grid"},
    "A grid with labels on top": {"labels": "top"},
    "A grid with labels on the left": {"labels": "left"},
    "A grid with labels on both": {"labels": "both"},
    "A list of cells: y, x": {"table": "cells"},
}


def bound(key: str, value: Any, change: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show `value` whatever happened before, and pass what is entered to `change`."""

    def on_change() -> None:
        # A rerun that was on its way when the value was overwritten brings the old one back, as if it were typed.
        old, when = st.session_state.get(f"{key} was", (..., 0.0))
        if st.session_state[key] == old and time.monotonic() - when < ECHO_SECONDS:
            return
        with refusals_noted():
            change(st.session_state[key])

    if st.session_state.get(key, ...) != value:  # setting it again would wipe out what is being typed
        st.session_state[f"{key} was"] = st.session_state.get(key, ...), time.monotonic()
        st.session_state[key] = value
    return {"key": key, "on_change": on_change}


def field(option: Option, **look: Any) -> None:
    key = f"{session().lab_model} {option.key}"
    look |= bound(key, option.value, lambda given: board.set_option(option.key, given)) | {"help": option.help}
    if option.form == "choice":
        st.selectbox(option.label, option.choices, format_func=option.name_of, placeholder="not set", **look)
    elif option.form == "switch":
        st.toggle(option.label, **look)
    else:
        st.text_input(option.label, placeholder="not set", **look)


def form(fields: list[Option]) -> None:
    for option in fields:
        field(option)


def take_upload() -> None:
    with refusals_noted():
        if (sent := st.session_state["start"]) is not None:
            session().upload_start(sent.name, sent.getvalue(), TABLE_FORMS[st.session_state["table form"]])


board = session().board
model, options, layout = board.model, options_of(board.model), board.model.presentation.lab_layout()
with st.sidebar:
    choice = bound("model", session().lab_model, lambda name: setattr(session(), "lab_model", name))
    st.radio("Model", definitions(), format_func=lambda name: definitions()[name].title, **choice)
    choice = bound(
        f"{session().lab_model} experiment", board.experiment and board.experiment.name, board.load_experiment
    )
    st.selectbox(
        "Experiment", [experiment.name for experiment in model.definition.experiments], placeholder="Your own", **choice
    )
    if layout.matrix:
        with st.container(border=True, gap="xxsmall", key="matrix"):
            for column, text in zip(
                st.columns(3, wrap=False), (f"**{layout.matrix.title}**", *layout.matrix.columns), strict=False
            ):
                column.caption(text)
            for heading, keys in layout.matrix.rows.items():
                first, *columns = st.columns(1 + len(keys), vertical_alignment="bottom", wrap=False)
                first.markdown(heading)
                for column, key in zip(columns, keys, strict=True):
                    with column:
                        field(options.pop(key))
    form([options.pop(key) for key in layout.featured_keys if key in options])
    with st.expander("More rules"):
        form([option for option in options.values() if not option.of_start])
    with st.expander("More about the start"):
        st.caption("A change here starts the run again.")
        form([option for option in options.values() if option.of_start])
    with st.expander("Start from a file"):
        kinds = "RLE, plaintext, Life 1.05 or 1.06, CSV, .npy or a cube"
        st.file_uploader(kinds, key="start", on_change=take_upload, max_upload_size=limits.UPLOAD_MEGABYTES)
        about = "Sets initial.table and initial.labels. Only a table that could be read in two ways needs it."
        st.selectbox("A table holds", TABLE_FORMS, key="table form", on_change=take_upload, help=about)
    st.download_button(
        "Download as a cube",
        board.cube,
        "lab.nc",
        "application/x-netcdf",
        icon=":material/download:",
        help="The history up to the generation on show, with every edit.",
        on_click="ignore",
        width="stretch",
    )

show("heading", *board.heading)
show_refusal()
mount("player", {"token": board.token, "revision": board.revision})
