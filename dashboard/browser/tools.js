// The colouring and the chosen genome, and in the lab the brushes and the buttons that change the board.

import { button, element, fill, icon, swatch } from "./dom.js";
import { coalesced } from "./server.js";

export class Tools {
  constructor(player) {
    this.player = player;
    this.brush = undefined; // an index; null to inspect
    this.strokes = [];
    this.brushes = element("div.brushes", { role: "group", ariaLabel: "Brush", hidden: !player.isLab });
    this.colouring = element("select", { ariaLabel: "Colouring" });
    this.colouring.onchange = () => player.choose({ colouring: this.colouring.value });
    this.genome = element("input.genome", { ariaLabel: "Chosen genome", spellcheck: false });
    this.genome.onchange = () => player.choose({ genome: this.genome.value });
    this.genomeField = element("label", { hidden: true }, "Genome", this.genome);
    const action = (verb, label, title) =>
      Object.assign(
        button(label, () => this.act(verb), label),
        { title },
      );
    this.undo = action("undo", "Undo", "Take back the last stroke or change");
    const actions = element(
      "div.actions",
      { hidden: !player.isLab },
      this.undo,
      action("reset", "Reset", "The same start, with nothing painted"),
      action("reseed", "Reseed", "A new random start, and new luck after it"),
    );
    const colours = element("label", {}, "Colours", this.colouring);
    this.node = element("div.bar", {}, this.brushes, colours, this.genomeField, actions);
    this.send = coalesced(async () => {
      while (this.strokes.length) {
        // During playback, the paint falls on whichever generation is on show by the time it is sent.
        const now = player.transport.playing ? { generation: player.frame.generation } : {};
        await player.change("paint", { ...this.strokes.shift(), ...now });
      }
    });
  }

  show({ colourings, colouring, genome, picks, brushes = [], undoable }) {
    fill(this.colouring, colourings, () => Object.entries(colourings).map(([name, label]) => new Option(label, name)));
    if (this.colouring.value !== colouring && colouring === this.player.choices.colouring)
      this.colouring.value = colouring;
    const hasGenomes = brushes.some((brush) => brush.chosen);
    this.genomeField.hidden = !picks && !hasGenomes;
    if (document.activeElement !== this.genome) this.genome.value = genome;
    this.undo.disabled = !undoable;
    // Where cells have genomes, the first thing to do with one is to look at it.
    if (this.brush === undefined) this.brush = brushes.length && !hasGenomes ? 0 : null;
    const choice = (brush, label, mark) => {
      const node = button(label, () => ((this.brush = brush), this.show(this.player.frame)), mark, label);
      return Object.assign(node, { ariaPressed: String(brush === this.brush) });
    };
    fill(this.brushes, [brushes, this.brush], () => [
      choice(null, "Inspect", icon("inspect")),
      ...brushes.map(({ label, colour }, index) => choice(index, label, colour && swatch(colour))),
    ]);
    this.player.root.classList.toggle("gk-painting", this.brush !== null);
  }

  async act(verb) {
    this.player.transport.stop();
    await this.send();
    await this.player.change(verb, {});
  }

  /** A function that paints cells as part of one stroke, or null if no brush is in hand. */
  beginStroke() {
    if (this.brush === null) return null;
    if (document.activeElement === this.genome) this.genome.blur(); // so that what was typed counts
    const stroke = { number: Date.now(), brush: this.brush, genome: this.genome.value };
    return (cells) => {
      if (!cells.length) return;
      const waiting = this.strokes.at(-1);
      if (waiting?.number === stroke.number) waiting.cells.push(...cells);
      else this.strokes.push({ ...stroke, cells, generation: this.player.frame.generation });
      this.send();
    };
  }
}
