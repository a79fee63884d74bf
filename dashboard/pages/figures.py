"""A study: its figure, its source and its claims."""

import streamlit as st
from parts import DASHBOARD, go_to, how_to_get_runs, mount, show

from gridkin.core.errors import Refusal
from gridkin.dashboard import figures
from gridkin.studies.findings import GRADES, VERDICTS
from gridkin.studies.folders import FINDINGS

folder = DASHBOARD.folder
if not (names := figures.study_names(folder)):
    show("heading", "Figures", "")
    how_to_get_runs("studies")
    st.stop()

asked = st.query_params.get("study", st.session_state.get("last_study"))
st.session_state.setdefault("study", asked if asked in names else names[0])
bar = st.container(horizontal=True, vertical_alignment="center")
study = bar.selectbox(
    "Study",
    names,
    key="study",
    format_func=lambda name: figures.label_of(folder, name),
    label_visibility="collapsed",
    width=320,
)
st.session_state["last_study"] = study
if st.query_params.get("study") != study:
    st.query_params["study"] = study
try:
    findings = figures.read_findings(folder, study)
except Refusal as error:
    show("refusal", str(error))
    st.stop()

files = figures.downloads(folder, study)
if bar.button("Browse its runs", icon=":material/table_rows:"):
    go_to("runs", study=figures.label_of(folder, study))
bar.space("stretch")
for label, path in files.items():
    name = f"{path.parent.name}-{path.name}"
    bar.download_button(label, path.read_bytes, name, icon=":material/download:", on_click="ignore", type="tertiary")

show("study", findings, GRADES)
figure, text = st.columns([5, 3], gap="medium")
with text:
    show("findings", findings, GRADES, VERDICTS)
interactive, printed = figure.tabs(["Interactive", "As printed"])
with interactive:
    version = str(folder.version_of(figures.inside(study, FINDINGS)))
    if clicked := mount("figure", {"study": study, "version": version}):
        go_to("replay", **clicked)
with printed:
    try:
        st.image(figures.printed_figure(folder, study), width="stretch")
    except Refusal as error:
        show("refusal", str(error))
