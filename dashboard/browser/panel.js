// A plot with its title and legend, as gridkin.dashboard.plotly_panels describes it.

import { button, element, fill, icon, legend } from "./dom.js";

const AXIS = { gridcolor: "#8883", linecolor: "#8888", showline: true, zeroline: false, automargin: true };
const CONFIG = { displayModeBar: false, showTips: false };
const NEAR = 12; // pixels
const asText = (text) => element("span", {}, text).innerHTML; // plotly reads a few HTML tags in any text

export class Panel {
  /** `onSeek` makes a click or drag choose a generation, in a panel that has a `last` one. Without it, a drag zooms. */
  constructor({ onSeek, onPick, onOpen } = {}) {
    Object.assign(this, { onSeek, onPick, onOpen });
    this.title = element("figcaption");
    this.plot = element("div.plot");
    this.cursor = element("div.cursor", { hidden: true });
    this.legend = element("div.legend");
    const area = element("div.area", {}, this.plot, this.cursor);
    this.showAll = Object.assign(
      button("Show all", () => this.draw(this.panel), "Show all"),
      { hidden: true },
    );
    const buttons = element(
      "span.zoom",
      {},
      this.showAll,
      button("Save this plot", () => this.save(), icon("save")),
    );
    this.node = element("figure.panel", {}, element("div.title", {}, this.title, buttons), area, this.legend);
    area.onpointerdown = area.onpointermove = (event) => {
      if (event.buttons === 1 && this.panel?.last >= 0) this.seek(event);
    };
    new ResizeObserver(() => this.panel && this.draw(this.panel)).observe(area);
  }

  remove() {
    Plotly.purge(this.plot);
    this.panel = null;
    this.node.remove();
  }

  async draw(panel) {
    this.panel = panel;
    this.showAll.hidden = true;
    this.title.title = [panel.title, panel.about].filter(Boolean).join(": ");
    fill(this.title, [panel.title, panel.about], ([title, about]) => [title, element("small", {}, about)]);
    fill(this.legend, panel.legend, (entries) => legend(entries, this.onPick));
    const { clientWidth: width, clientHeight: height } = this.plot;
    if (!width) return; // it is in a hidden tab, and is drawn when that is shown
    const font = { family: getComputedStyle(this.node).fontFamily, size: this.onOpen ? 13 : 12 };
    const axis = (own) => ({
      ...AXIS,
      ...structuredClone(own),
      title: { ...own.title, standoff: 6, font: { size: font.size } },
      fixedrange: !this.onOpen,
    });
    const layout = {
      ...panel.layout,
      xaxis: axis(panel.layout.xaxis),
      yaxis: axis(panel.layout.yaxis),
      width,
      height,
      margin: { l: 44, r: 12, t: 8, b: 36 },
      font,
      paper_bgcolor: "#0000",
      plot_bgcolor: "#0000",
      showlegend: false,
      hovermode: "closest",
      hoverlabel: { namelength: -1 },
      dragmode: this.onOpen ? "zoom" : false,
    };
    const fresh = !this.plot.data;
    await Plotly.react(this.plot, panel.data, layout, CONFIG);
    if (fresh && this.onOpen) this.followLinks();
    this.point(this.generation);
  }

  followLinks() {
    this.plot.on("plotly_click", ({ points }) => this.linkAt(points[0]) && this.onOpen(this.linkAt(points[0])));
    this.plot.on("plotly_hover", ({ points }) =>
      this.node.classList.toggle("gk-linked", Boolean(this.linkAt(points[0]))),
    );
    this.plot.on("plotly_unhover", () => this.node.classList.remove("gk-linked"));
    this.plot.on("plotly_relayout", (changes) => (this.showAll.hidden = Boolean(changes["xaxis.autorange"])));
  }

  /** The run behind a point. A published value has none, and may lie over a point that has. */
  linkAt({ customdata, x, y, xaxis, yaxis }) {
    if (customdata) return customdata;
    let [link, least] = [null, NEAR];
    for (const trace of this.plot.data)
      trace.customdata?.forEach((own, i) => {
        const distance = Math.hypot(xaxis.d2p(trace.x[i]) - xaxis.d2p(x), yaxis.d2p(trace.y[i]) - yaxis.d2p(y));
        if (distance < least) [link, least] = [own, distance];
      });
    return link;
  }

  /** As a picture that stands alone, with its title and legend. */
  async save() {
    const { title, about, legend: entries } = this.panel;
    const keys = entries.map(({ label, colour }) => {
      return {
        x: [null],
        y: [null],
        name: asText(label),
        mode: "markers",
        marker: { color: colour, symbol: "square", size: 12 },
      };
    });
    const data = [...this.plot.data.map((trace) => ({ ...trace, showlegend: false })), ...keys];
    const look = { paper_bgcolor: "#fff", showlegend: keys.length > 0, margin: { l: 70, r: 20, t: 50, b: 50 } };
    const text = asText([title, about].filter(Boolean).join(": "));
    const font = { family: "Arial, sans-serif", size: 13 }; // a picture cannot load the page's font
    const layout = { ...structuredClone(this.plot.layout), ...look, font, title: { text, x: 0.02 } };
    const filename = title.replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase() || "plot";
    await Plotly.downloadImage({ data, layout }, { format: "png", width: 800, height: 450, scale: 2, filename });
  }

  /** The cursor lies over the plot, so that moving it redraws nothing. */
  point(generation) {
    this.generation = generation;
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    this.cursor.hidden = !(this.panel?.last >= 0 && xaxis && generation >= 0);
    if (this.cursor.hidden) return;
    const left = xaxis._offset + Math.min(xaxis.l2p(generation), xaxis._length);
    this.cursor.style.cssText = `translate: ${left}px ${yaxis._offset}px; height: ${yaxis._length}px`;
  }

  seek(event) {
    const { xaxis } = this.plot._fullLayout;
    const at = xaxis.p2l(event.clientX - this.plot.getBoundingClientRect().left - xaxis._offset);
    const { samples, last } = this.panel; // a heatmap's column stands for one generation
    const nearest = samples?.reduce((best, one) => (Math.abs(one - at) < Math.abs(best - at) ? one : best), 0);
    this.onSeek(nearest ?? Math.round(Math.min(at, last)));
  }
}
