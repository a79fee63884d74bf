"""Every run under the folder, to filter, sort and open.

The address holds the filters and the ticks. Each widget is set from it, and a change to a widget writes it anew.
"""

from typing import Any

import streamlit as st
from parts import DASHBOARD, mount, show

from gridkin.core import limits
from gridkin.core.errors import Refusal
from gridkin.core.spreadsheet import to_csv
from gridkin.dashboard import catalogue_filters as filters
from gridkin.dashboard.figures import last_lattice
from gridkin.dashboard.shown_run import ShownRun

WIDTHS = {"run": 340, "model": 75, "problem": 220, "seed": 150}  # the table would fit these to its first rows only
state, uploads = st.session_state, st.session_state.setdefault("uploads", [])


def take_upload(name: str, content: bytes) -> str | None:
    try:
        with DASHBOARD.folder.cube(run := DASHBOARD.folder.receive(name, content)) as cube:
            ShownRun.of(cube)
    except Refusal as error:
        show("refusal", str(error))
        return None
    uploads.append(run)
    return run


def write_filters() -> None:
    chosen = {name: state.get(f"filter {name}", []) for name in (*filters.FIRST, *state["more"])}
    narrowed: filters.Wanted = {
        name: [] if values == state.get(f"ends {name}") else values for name, values in chosen.items()
    }
    st.query_params.from_dict(filters.address_of(narrowed) | {"tick": st.query_params.get_all("tick")})


def filter_field(name: str, label: str, **look: Any) -> None:
    """It offers what is in the rows that the other filters leave."""
    column = filters.filtered(table, {**wanted, name: []})[name].dropna()
    values, choices, key = wanted[name], filters.choices_of(column), f"filter {name}"
    ends = [*(values if isinstance(values, tuple) else ()), *((column.min(), column.max()) if len(column) else ())]
    if (isinstance(values, tuple) or (choices is None and not values)) and min(ends) < max(ends):
        state[f"ends {name}"] = low, high = float(min(ends)), float(max(ends))
        state[key] = values or (low, high)
        st.slider(label, low, high, step=(high - low) / 200, format="%.4g", key=key, on_change=write_filters, **look)
    else:
        state[key] = values = [filters.text_of(values[0])] if isinstance(values, tuple) else values
        choices = list(dict.fromkeys([*(choices or ()), *values]))
        st.multiselect(label, choices, key=key, on_change=write_filters, placeholder="All", **look)


def write_ticks() -> None:
    st.query_params["tick"] = shown["file"].iloc[state[table_key]["selection"]["rows"]].tolist()


def show_picture(run: str, title: str) -> None:
    try:
        image, generation = last_lattice(DASHBOARD.folder, run, 300)
    except Refusal as error:
        show("refusal", str(error))
        return
    st.image(image, width="stretch", output_format="PNG")
    show("caption", f"{title}, generation {generation:,}")


heading, upload = st.columns([3, 2], vertical_alignment="bottom")
with heading:
    show("heading", "Runs", "Tick one run to see and replay it, or two to compare them. Click a heading to sort.")
with upload.container(horizontal_alignment="right"):
    with st.popover("Upload a cube", icon=":material/upload:"):
        # After an upload it is a new and empty one, or the next rerun would take the file again.
        key, most = f"uploader {len(uploads)}", limits.UPLOAD_MEGABYTES
        sent = st.file_uploader("A .nc file that gridkin made", "nc", key=key, max_upload_size=most)
        uploaded = sent and take_upload(sent.name, sent.getvalue())
    mount("links", replay=uploaded)

table, unread = DASHBOARD.catalogue.listing(uploads)
if table.empty:
    show("no_runs")
    st.stop()

wanted = filters.wanted_in({key: st.query_params.get_all(key) for key in st.query_params}, table)
*fields, more = st.columns(4)
for name, field in zip(filters.FIRST, fields, strict=True):
    with field:
        filter_field(name, name.capitalize())
shown = filters.arranged(filters.filtered(table, wanted))
state["more"] = added = [name for name in wanted if name not in filters.FIRST]
columns = dict.fromkeys([*added, *shown.columns.intersection(filters.parameters_of(table))])
more.multiselect("Parameters and results", columns, key="more", on_change=write_filters, placeholder="Add a filter")
with st.container(horizontal=True):
    for name in added:
        filter_field(name, filters.plain_label(name), width=300)

ticks = shown["file"].isin(st.query_params.get_all("tick")).to_numpy().nonzero()[0].tolist()
# A tick is a row's position, which means nothing in another table. The widget is made anew if Back moves a tick.
table_key = f"table {wanted} {len(shown)} {state.get('tables made', 0)}"
if table_key in state and sorted(state[table_key]["selection"]["rows"]) != ticks:
    state["tables made"] = state.get("tables made", 0) + 1
    table_key = f"table {wanted} {len(shown)} {state['tables made']}"
bar = st.container(horizontal=True, vertical_alignment="center")
listing, pictures = st.columns([4, 1])
listing.dataframe(
    shown,
    hide_index=True,
    height=min(560, 35 * len(shown) + 38),
    row_height=35,
    column_config={name: st.column_config.Column(width=width) for name, width in WIDTHS.items()},
    placeholder="",
    on_select=write_ticks,
    selection_mode="multi-row",
    selection_default={"selection": {"rows": ticks}},
    key=table_key,
)
with bar.container(width="content"):
    show("open_runs", shown["file"].iloc[ticks[:3]].tolist())
bar.text(f"{len(shown):,} of {len(table):,} runs" + (f", {unread:,} still being read" if unread else ""))
bar.space("stretch")
# The text, and not a function that makes it: Streamlit forgets a function at each rerun, and a click could be lost.
bar.download_button("CSV", to_csv(shown), "runs.csv", icon=":material/download:", on_click="ignore", type="tertiary")
with pictures:
    for run, title in shown[["file", "run"]].iloc[ticks[:2]].itertuples(index=False):
        show_picture(run, title)
    if not ticks:
        show("caption", "The last lattice of a ticked run is shown here.")


@st.fragment(run_every=2)
def refresh() -> None:
    if state.pop("listed", False) is False:
        st.rerun()


if unread:
    state["listed"] = True
    refresh()
