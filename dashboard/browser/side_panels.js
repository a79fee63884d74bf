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

export class SidePanels {
  constructor(player) {
    this.player = player;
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
    while (performance.now() - since < patience && performance.now() - this.player.movedAt < 150) await pause(40);
    if (this.player.transport.playing) await pause(Math.max(0, patience - (performance.now() - since)));
    if (!this.player.closed) await work();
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
    const { player } = this;
    while (this.panels.length <= index) {
      const room = player.lattices.length > 1 ? 1 : player.isLab ? 3 : 6;
      const panel = new Panel({
        onSeek: (generation) => player.transport.go(generation),
        onPick: (genome) => player.choose({ genome, colouring: player.frame.picking }),
      });
      (this.panels.length < room ? this.beside : this.below).append(panel.node);
      panel.generation = player.frame.generation;
      this.panels.push(panel);
    }
    return this.panels[index];
  }

  async fetchCell() {
    const { player } = this;
    const told = player.chosen ? await player.ask("cell") : {};
    if (told.remaining) return void this.explain();
    const hint = player.isLab ? "Choose Inspect, or right-click a cell," : "Click a cell";
    fill(this.inspector, told, () =>
      told.cell ? explanation(told) : [element("p.hint", {}, told.refusal ?? `${hint} to see what it is, and why.`)],
    );
    if (player.chosen?.fresh && told.cell?.join() === player.chosen.cell.join()) {
      player.chosen.fresh = false;
      if (told.genome && !player.frame.views[player.chosen.side].control) player.choose({ genome: told.genome });
    }
  }

  async fetchClusters() {
    const panel = await this.player.ask("clusters");
    if (panel.remaining) this.cluster();
    else if (panel.data) await this.panel(1).draw(panel);
  }

  async fetchPlots() {
    const { panels, complete, refusal } = await this.player.ask("plots");
    if (refusal) return this.player.refuse(refusal);
    for (const [index, panel] of panels.entries()) {
      await this.panel(index && index + 1).draw(panel);
      await pause(0); // a frame may be waiting to be drawn
    }
    this.panels.splice(Math.max(2, panels.length + 1)).forEach((panel) => panel.node.remove());
    this.player.root.dataset.plots = complete ? "complete" : "partial";
    if (!complete) this.survey();
  }
}
