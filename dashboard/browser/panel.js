// A plot with its title and legend, as gridkin.dashboard.plotly_panels describes it.

import { element, fill, legend } from "./dom.js";
import { Plotly } from "./server.js";

const AXIS = { gridcolor: "#8883", linecolor: "#8888", showline: true, zeroline: false, automargin: true };
const CONFIG = { displayModeBar: false, showTips: false };

export class Panel {
  /** `onSeek` makes a click or drag choose a generation. Without it, a drag zooms. */
  constructor({ onSeek, onPick, onOpen } = {}) {
    Object.assign(this, { onSeek, onPick, onOpen });
    this.title = element("figcaption");
    this.plot = element("div.plot");
    this.cursor = element("div.cursor", { hidden: true });
    this.legend = element("div.legend");
    const area = element("div.area", {}, this.plot, this.cursor);
    this.node = element("figure.panel", {}, this.title, area, this.legend);
    area.onpointerdown = area.onpointermove = (event) => {
      if (event.buttons === 1 && this.panel?.cursor) this.seek(event);
    };
    new ResizeObserver(() => this.panel && this.draw(this.panel)).observe(area);
  }

  async draw(panel) {
    this.panel = panel;
    fill(this.title, [panel.title, panel.about], ([title, about]) => [title, element("small", {}, about)]);
    fill(this.legend, panel.legend, (entries) => legend(entries, this.onPick));
    const { clientWidth: width, clientHeight: height } = this.plot;
    if (!width) return; // it is in a hidden tab, and is drawn when that is shown
    const font = { family: getComputedStyle(this.node).fontFamily, size: this.onOpen ? 13 : 12 };
    const axis = (own) => ({ ...AXIS, ...own, title: { ...own.title, standoff: 6, font }, fixedrange: !this.onOpen });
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
    const link = ({ points }) => points.find((point) => point.customdata)?.customdata;
    this.plot.on("plotly_click", (event) => link(event) && this.onOpen(link(event)));
    this.plot.on("plotly_hover", (event) => this.node.classList.toggle("gk-linked", Boolean(link(event))));
    this.plot.on("plotly_unhover", () => this.node.classList.remove("gk-linked"));
  }

  /** The cursor lies over the plot, so that moving it redraws nothing. */
  point(generation) {
    this.generation = generation;
    const { xaxis, yaxis } = this.plot._fullLayout ?? {};
    this.cursor.hidden = !(this.panel?.cursor && xaxis && generation >= 0);
    if (this.cursor.hidden) return;
    const left = xaxis._offset + Math.min(xaxis.l2p(generation), xaxis._length);
    this.cursor.style.cssText = `translate: ${left}px ${yaxis._offset}px; height: ${yaxis._length}px`;
  }

  seek(event) {
    const { xaxis } = this.plot._fullLayout;
    const generation = xaxis.p2l(event.clientX - this.plot.getBoundingClientRect().left - xaxis._offset);
    this.onSeek(Math.round(Math.min(generation, xaxis.range[1])));
  }
}
