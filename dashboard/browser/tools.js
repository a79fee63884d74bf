// The colouring and the chosen genome, and in the lab the brushes.

import { Problem, TextField, button, element, fill, icon, swatch } from "./dom.js";

export class Tools {
  constructor(player) {
    this.player = player;
    this.brush = null; // an index; null to inspect
    this.brushes = element("div.brushes", { role: "group", ariaLabel: "Brush", hidden: !player.isLab });
    this.colouring = element("select", { ariaLabel: "Colouring" });
    this.colouring.onchange = () => player.choose({ colouring: this.colouring.value });
    this.genome = new TextField((genome) => player.choose({ genome }), { ariaLabel: "Chosen genome" });
    this.genome.node.classList.add("gk-genome");
    this.genomeField = element("label", { hidden: true }, "Genome", this.genome.node);
    this.problem = new Problem();
    this.actions = element("div.actions");
    const colours = element("label", {}, "Colours", this.colouring);
    this.node = element("div.bar", {}, this.brushes, colours, this.genomeField, this.problem.node, this.actions);
  }

  show({ colourings, colouring, picking, brushes = [] }) {
    const { choices, root } = this.player;
    fill(this.colouring, colourings, () => Object.entries(colourings).map(([name, label]) => new Option(label, name)));
    if (this.colouring.value !== colouring && colouring === choices.colouring) this.colouring.value = colouring;
    const hasGenomes = brushes.some((brush) => brush.chosen);
    this.genomeField.hidden = colouring !== picking && !hasGenomes;
    this.genome.show(choices.genome);
    // Where cells have genomes, the first thing to do with one is to look at it.
    const labels = brushes.map((brush) => brush.label).join();
    if (labels !== this.labels) [this.labels, this.brush] = [labels, brushes.length && !hasGenomes ? 0 : null];
    const choice = (brush, label, mark) => {
      const node = button(label, () => ((this.brush = brush), this.show(this.player.frame)), mark, label);
      return Object.assign(node, { ariaPressed: String(brush === this.brush) });
    };
    fill(this.brushes, [brushes, this.brush], () => [
      choice(null, "Inspect", icon("inspect")),
      ...brushes.map(({ label, colour }, index) => choice(index, label, colour && swatch(colour))),
    ]);
    root.classList.toggle("gk-painting", this.brush !== null);
  }
}
