"""Every run under the folder, to filter, sort and open."""

from typing import Any

import streamlit as st
from parts import DASHBOARD, go_to, how_to_get_runs, session, show

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.core.spreadsheet import to_csv
from gridkin.dashboard import catalogue_filters as filters

WIDTHS = {"run": 340, "problem": 220, "seed": 150}  # the table would fit these to its first rows only

title, upload = st.columns([3, 2], vertical_alignment="bottom")
with title:
    show("heading", "Runs", "Tick one run to replay it, or two to compare them. Click a column's heading to sort.")
with upload.container(horizontal_alignment="right"), st.popover("Upload a cube", icon=":material/upload:"):
    sent = st.file_uploader("A .nc file that gridkin made", "nc", max_upload_size=limits.UPLOAD_MEGABYTES)
    try:
        if sent is not None:
            go_to("replay", run=session().upload_cube(sent.name, sent.getvalue()))
    except Refusal as error:
        show("refusal", str(error))

table, unread = DASHBOARD.catalogue.listing(session().uploads)
if table.empty:
    how_to_get_runs("runs")
    st.stop()

wanted: dict[str, Any] = {}
*fields, more = st.columns(4)
for name, field in zip(filters.FIRST, fields, strict=True):
    choices = filters.choices_of(table[name]) or []
    linked = [value for value in st.query_params.get_all(name) if value in choices]
    wanted[name] = field.multiselect(name.capitalize(), choices, linked, key=name, placeholder="All")
parameters = filters.parameters_of(filters.filtered(table, wanted))
chosen = more.multiselect("Parameters and results", parameters, key="more", placeholder="Add a filter")
with st.container(horizontal=True):
    for name in chosen:
        label = filters.plain_label(name)
        if (values := filters.choices_of(table[name])) is None:
            ends = float(table[name].min()), float(table[name].max())
            span = st.slider(label, *ends, ends, (ends[1] - ends[0]) / 200, "%.4g", key=f"span {name}", width=300)
            wanted[name] = span if span != ends else []
        else:
            wanted[name] = st.multiselect(label, values, key=f"values {name}", placeholder="All", width=300)

shown = filters.arranged(filters.filtered(table, wanted))
bar = st.container(horizontal=True, vertical_alignment="center")
picked = st.dataframe(
    shown,
    hide_index=True,
    height=min(560, 35 * len(shown) + 38),
    row_height=35,
    column_config={name: st.column_config.Column(width=width) for name, width in WIDTHS.items()},
    placeholder="",
    on_select="rerun",
    selection_mode="multi-row",
    key=f"table {wanted} {len(shown)}",  # a tick is a row's position, which means nothing in another table
)
runs = shown["file"].iloc[picked["selection"]["rows"]].tolist()
if bar.button("Compare" if len(runs) == 2 else "Replay", type="primary", disabled=len(runs) not in (1, 2)):
    go_to("replay", **dict(zip(("run", "beside"), runs, strict=False)))
bar.text(f"{len(shown):,} of {len(table):,} runs" + (f", {unread:,} still being read" if unread else ""))
bar.space("stretch")
bar.download_button(
    "CSV", lambda: to_csv(shown), "runs.csv", icon=":material/download:", on_click="ignore", type="tertiary"
)


@st.fragment(run_every=2)
def refresh() -> None:
    if st.session_state.pop("listed", False) is False:
        st.rerun()


if unread:
    st.session_state["listed"] = True
    refresh()
