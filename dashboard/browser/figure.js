// A study's figure. A click on a point or a lattice opens the run behind it.

import { addressOf, navigate } from "./address.js";
import { Problem, element, fill, legend } from "./dom.js";
import { Panel } from "./panel.js";
import { ask, component, loadPlotly } from "./server.js";

await loadPlotly();

class Figure {
  constructor(root, study) {
    this.root = root;
    this.open = (link) => navigate(addressOf("replay", link));
    this.keys = element("div.legend");
    this.legends = new Map();
    this.draw(study);
  }

  async draw(study) {
    const chart = await ask("page/chart", { study });
    if (chart.refusal) return this.root.append(new Problem(chart.refusal).node);
    this.root.append(element("p.hint", {}, "Click a point or a lattice to replay its run. Drag to zoom."));
    if (!chart.rows.length)
      return this.root.replaceChildren("This figure is drawn by the study's own code: see For print.");
    const snapshots = [];
    for (const panels of chart.rows) {
      const row = this.root.appendChild(element("div.row"));
      row.style.setProperty("--columns", panels.length);
      for (const panel of panels) {
        const title = `${panel.letter}\u2002${panel.title}`.trim();
        if (panel.side) row.append(element("small.side", {}, panel.side));
        if (panel.snapshot) {
          const link = element("button.snapshot", {
            title: "Replay this run",
            onclick: () => this.open(panel.snapshot),
          });
          row.append(element("figure.panel.still", {}, element("figcaption", {}, title), link));
          snapshots.push([link, panel]);
        } else if (panel.table) {
          const cells = (texts, index) => texts.map((text) => element(index ? "td" : "th", {}, text));
          const rows = panel.table.map((texts, index) => element("tr", {}, ...cells(texts, index)));
          row.append(element("figure.numbers", {}, element("figcaption", {}, title), element("table", {}, ...rows)));
        } else {
          const plot = new Panel({ onOpen: this.open });
          row.append(plot.node);
          plot.draw({ ...panel, title });
        }
      }
      if (panels.some((panel) => panel.snapshot)) row.after(this.keys);
    }
    for (const [link, panel] of snapshots) if (this.root.isConnected) await this.showSnapshot(link, panel);
  }

  async showSnapshot(link, { snapshot, title }) {
    const picture = await ask("page/snapshot", snapshot);
    link.append(
      picture.refusal ??
        element("img", {
          src: picture.source,
          alt: title || "A lattice",
          style: picture.drawn ? "image-rendering: auto" : "",
        }),
    );
    picture.legend?.forEach((entry) => this.legends.set(entry.label, entry));
    fill(this.keys, [...this.legends.values()], legend);
  }
}

export default component((root, signal, { study }) => new Figure(root, study));
