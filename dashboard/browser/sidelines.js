// What stands beside the lattices: the chosen cell's explanation, and the plots.

import { counted, element, fill, pause } from "./dom.js";
import { Panel } from "./panel.js";
import { coalesced } from "./server.js";

const isDark = (colour) =>
  [0.3, 0.59, 0.11].reduce((sum, weight, i) => sum + weight * parseInt(colour.substr(1 + 2 * i, 2), 16), 0) < 135;

function explanation({ cell, title, generation, sentences, caption, diagram }) {
  const fields = diagram.map(({ step, colour, text, marked }) => {
    const node = element(marked ? "span.marked" : "span", { title: text }, text);
    node.classList.toggle("gk-self", !step[0] && !step[1]);
    const style = {
      gridArea: `${step[0] + 2} / ${step[1] + 2}`,
      background: colour,
      color: isDark(colour) ? "#fff" : "#111",
    };
    Object.assign(node.style, style);
    return node;
  });
  const place = element("small", {}, `Cell (${cell.join(", ")}) in generation ${counted(generation)}`);
  return [
    fields.length ? element("figure", {}, element("div.diagram", {}, ...fields), element("small", {}, caption)) : "",
    element("div", {}, element("strong", {}, title), place, ...sentences.map((text) => element("p", {}, text))),
  ];
}

export class Sidelines {
  constructor(stage) {
    this.stage = stage;
    this.inspector = element("section.inspector", { ariaLabel: "Chosen cell" });
    this.beside = element("div.plots");
    this.aside = element("aside", {}, this.inspector, this.beside);
    this.below = element("div.plots");
    this.panels = [];
    this.explain = coalesced(() => this.fetchCell());
    // Both give way to the lattice: they wait for a lull in a drag, and come seldom during playback.
    this.cluster = coalesced(() => this.paced(700, () => this.fetchClusters()));
    this.survey = coalesced(() => this.paced(1000, () => this.fetchPlots()));
  }

  async paced(patience, work) {
    const since = performance.now();
    while (performance.now() - since < patience && performance.now() - this.stage.movedAt < 150) await pause(40);
    if (this.stage.transport.playing) await pause(Math.max(0, patience - (performance.now() - since)));
    if (!this.stage.closed) await work();
  }

  show(frame) {
    this.panels.forEach((panel) => panel.point(frame.generation));
    this.explain();
    this.cluster();
    const history = `${frame.revision} ${frame.last}`;
    if (history !== this.history) this.survey();
    this.history = history;
  }

  /** The population plot is the first and the cluster plot the second. As many as fit stand beside the lattices. */
  panel(index) {
    const { stage } = this;
    while (this.panels.length <= index) {
      const room = stage.lattices.length > 1 ? 1 : stage.isLab ? 3 : 6;
      const panel = new Panel({
        onSeek: (generation) => stage.transport.go(generation),
        onPick: (genome) => stage.choose({ genome, colouring: stage.frame.picking }),
      });
      (this.panels.length < room ? this.beside : this.below).append(panel.node);
      panel.generation = stage.frame.generation;
      this.panels.push(panel);
    }
    return this.panels[index];
  }

  async fetchCell() {
    const { stage } = this;
    const told = stage.chosen ? await stage.ask("cell") : {};
    if (told.remaining) return void this.explain();
    const hint = stage.isLab ? "Choose Inspect, or right-click a cell," : "Click a cell";
    fill(this.inspector, told, () =>
      told.cell ? explanation(told) : [element("p.hint", {}, told.refusal ?? `${hint} to see what it is, and why.`)],
    );
    if (stage.chosen?.fresh && told.cell?.join() === stage.chosen.cell.join()) {
      stage.chosen.fresh = false;
      if (told.genome && !stage.frame.views[stage.chosen.reel].twin) stage.choose({ genome: told.genome });
    }
  }

  async fetchClusters() {
    const panel = await this.stage.ask("clusters");
    if (panel.remaining) this.cluster();
    else if (panel.data) await this.panel(1).draw(panel);
  }

  async fetchPlots() {
    const { panels, complete, refusal } = await this.stage.ask("plots");
    if (refusal) return this.stage.refuse(refusal);
    for (const [index, panel] of panels.entries()) {
      await this.panel(index && index + 1).draw(panel);
      await pause(0); // a frame may be waiting to be drawn
    }
    this.panels.splice(Math.max(2, panels.length + 1)).forEach((panel) => panel.node.remove());
    this.stage.root.dataset.plots = complete ? "complete" : "partial";
    if (!complete) this.survey();
  }
}
