"""One stored run, or two side by side. The address says which, and at what generation."""

import streamlit as st
from parts import DASHBOARD, HERE, go_to, how_to_get_runs, mount, session, show, show_refusal

from gridkin.core.errors import Refusal
from gridkin.dashboard.catalogue_filters import partners
from gridkin.dashboard.replay import CONTROL

address = st.query_params.to_dict() if "run" in st.query_params else session().replay_address()
titles = partners(DASHBOARD.catalogue.listing(session().uploads, patience=0).table, address.get("run"))
if not address:
    show("heading", "Replay", "Choose a run here, in the table of runs, or by a click on a figure.")
    if not titles:
        how_to_get_runs("runs")
    elif chosen := st.selectbox("Run", titles, None, titles.__getitem__, placeholder="Choose a run", width=560):
        go_to("replay", run=chosen)
    st.stop()

run, beside = address["run"], address.get("beside")
try:
    with st.spinner("Computing this run from its seed"):  # it shows only if that takes a while
        replay = session().open_replay(run, beside)
except Refusal as error:
    show("refusal", str(error))
    st.page_link(HERE / "pages" / "runs.py", label="See all runs", icon=":material/table_rows:")
    st.stop()


def put_beside(other: str | None) -> None:
    go_to("replay", **{key: value for key, value in (address | replay.address | {"beside": other}).items() if value})


top = st.container(horizontal=True, vertical_alignment="center")
with top.container(width="stretch", key="title"):
    show("heading", replay.sides[0].title, replay.about)
bar = top.container(horizontal=True, width="content")
if beside:
    if bar.button("Show one run", icon=":material/close:"):
        put_beside(None)
else:
    control = replay.cube.model.presentation.control()
    if control and bar.button(
        control.title, icon=":material/splitscreen_right:", help="Show it beside this run, from the same cells."
    ):
        put_beside(CONTROL)
    with bar.popover("Compare", icon=":material/compare:"):
        if other := st.selectbox("With", titles, None, titles.__getitem__, placeholder="Choose a run", width=480):
            put_beside(other)
with bar.popover("Scenario", icon=":material/data_object:"):
    st.code(replay.scenario_text, "yaml")
if bar.button("Open in the lab", icon=":material/science:", help="Go on from the generation on show."):
    try:
        session().take_to_lab(replay)
        go_to("lab")
    except Refusal as error:
        st.session_state["refusal"] = str(error)
show_refusal()

generation = replay.generation_at(address.get("generation", ""))
mount("player", {"token": replay.token, "address": address | {"generation": generation}})
