"""A study: its figure, its source and its claims. With no study in the address, the gallery."""

import streamlit as st
from parts import DASHBOARD, mount, show

from gridkin.core.errors import Refusal
from gridkin.dashboard import figures
from gridkin.studies.findings import GRADES, VERDICTS
from gridkin.studies.folders import FINDINGS

folder = DASHBOARD.folder
if (study := st.query_params.get("study")) is None:
    mount("gallery")
    st.stop()

bar = st.container(horizontal=True, vertical_alignment="center")
with bar.container(width="stretch"):
    show("study_links", figures.label_of(folder, study))
try:
    findings = figures.read_findings(folder, study)
except Refusal as error:
    show("refusal", str(error))
    st.stop()

for label, path in figures.downloads(folder, study).items():
    name = f"{path.parent.name}-{path.name}"
    bar.download_button(label, path.read_bytes, name, icon=":material/download:", on_click="ignore", type="tertiary")

show("study", findings, GRADES)
figure, text = st.columns([5, 3], gap="medium")
with text:
    show("findings", findings, GRADES, VERDICTS)
interactive, printed = figure.tabs(["Interactive", "For print"])
with interactive:
    mount("figure", study=study, version=str(folder.version_of(figures.inside(study, FINDINGS))))
with printed:
    try:
        st.image(figures.printed_figure(folder, study), width="stretch")
    except Refusal as error:
        show("refusal", str(error))
