// One or two runs on a slider. This keeps what the user is looking at, and asks gridkin.dashboard.player for the rest.

import { addressWriter } from "./address.js";
import { Problem, button, counted, element } from "./dom.js";
import { Lattice } from "./lattice.js";
import { savingMenu } from "./saving.js";
import { ask, coalesced, loadPlotly } from "./server.js";
import { SidePanels } from "./side_panels.js";
import { Tools } from "./tools.js";
import { Transport } from "./transport.js";

await loadPlotly();

/** The numbers in a part of the address, or null unless it has `count` of them. */
function numbers(text, count) {
  const values = String(text ?? "")
    .split(",")
    .map(parseFloat);
  return values.length === count && values.every(Number.isFinite) ? values : null;
}

export class Player {
  /** `address` gives the view. `identity` has the parts of the address that say what is on show. */
  constructor(root, signal, { token, address, identity, isLab = false }) {
    Object.assign(this, { root, signal, token, identity, isLab });
    this.revision = isLab ? -1 : 0; // to a revision that it never had, a lab answers with the generation that it is at
    this.wanted = Math.max(0, Math.min(Math.round(numbers(address.generation, 1)?.[0] ?? 0), 1e9));
    this.choices = { colouring: address.colouring, genome: address.genome ?? "" };
    this.zoom = Math.max(1, numbers(address.zoom, 1)?.[0] ?? 1);
    this.centre = numbers(address.centre, 2) ?? [0.5, 0.5]; // down and across, as shares of the lattice
    const cell = numbers(address.cell, 2);
    this.chosen = cell ? [address.side === "second" ? 1 : 0, ...cell] : null; // [side, y, x]
    this.pointer = null;
    this.lattices = [];
    this.refresh = coalesced(() => this.fetchFrame());
    this.readOut = coalesced(() => this.fetchReadout());
    this.writeAddress = addressWriter(signal);

    this.transport = new Transport(this);
    this.tools = new Tools(this);
    this.panels = new SidePanels(this);
    this.problem = new Problem();
    this.progress = element("progress");
    this.doing = element("span");
    const cancel = button("Cancel", () => this.transport.go(this.frame?.generation ?? 0), "Cancel");
    this.status = element("div.status", { role: "status", hidden: true }, this.doing, this.progress, cancel);
    this.shelf = element("div.shelf", {}, this.status);
    this.tools.actions.append(savingMenu(this));
    const controls = element("div.controls", {}, this.transport.node, this.tools.node);
    const body = element("div.body", {}, this.shelf, this.panels.aside);
    this.node = element("div.player", {}, controls, this.problem.node, body, ...this.panels.below);
    signal.addEventListener("abort", () => this.close());
  }

  close() {
    this.transport.stop();
    this.lattices.forEach(({ picture }) => picture && URL.revokeObjectURL(picture.src));
  }

  /** A question about what is on show, unless `details` say otherwise. */
  ask(question, details = {}, options = {}) {
    const { revision, choices, chosen: cell, pointer } = this;
    const windows = this.lattices.map((lattice) => lattice.window);
    const query = { revision, generation: this.frame?.generation ?? 0, windows, cell, pointer, ...choices };
    return ask(`player/${this.token}/${question}`, { ...query, ...details }, options);
  }

  refuse(text) {
    this.problem.show(text);
    if (text) this.transport.stop();
  }

  // What the user does

  /** Do `work` after all that the user did before, including a value that is typed and not yet entered. */
  inOrder(work) {
    this.enterTyping();
    const done = (this.queue ? this.queue.then(work) : Promise.resolve(work()))
      .catch(reportError)
      .then(() => this.queue === done && (this.queue = null));
    return (this.queue = done);
  }

  enterTyping() {
    this.tools.genome.enter();
  }

  seek(generation) {
    this.wanted = Math.max(0, Math.min(Math.round(generation), this.frame?.end ?? Infinity));
    this.movedAt = performance.now();
    return this.refresh();
  }

  /** The generation that an action applies to: the one that is coming, unless that is taking long. */
  get present() {
    return this.job ? this.frame.generation : this.wanted;
  }

  choose(choices) {
    Object.assign(this.choices, choices);
    this.tools.problem.show(null);
    this.refuse(null);
    this.refresh();
  }

  look(zoom, centre) {
    Object.assign(this, { zoom, centre });
    this.redraw();
    if (this.frame.views.some((view) => !view.image.whole)) this.refresh();
  }

  inspect(side, cell) {
    this.chosen = [side, ...cell];
    this.redraw();
    this.panels.inspect();
  }

  redraw() {
    this.lattices.forEach((lattice) => lattice.draw());
    this.publish();
  }

  point(place) {
    if (String(place) === String(this.pointer)) return;
    this.pointer = place;
    if (place && !this.transport.playing) this.readOut(); // each frame brings a readout too
    if (!place) this.showReadout(null);
  }

  // What the server answers

  async fetchFrame() {
    while (this.changing) await this.changing;
    if (this.signal.aborted) return;
    const [wanted, revision, choices] = [this.wanted, this.revision, { ...this.choices }];
    const answer = await this.ask("frame", { generation: wanted });
    await this.showing;
    const isOvertaken = this.changing || revision !== this.revision; // then the change's answer has the frame
    if (this.signal.aborted || isOvertaken) return;
    if (answer.remaining) {
      if (this.job?.wanted !== wanted) this.job = { wanted, size: 0 };
      this.job.size = Math.max(this.job.size, answer.remaining);
      this.status.hidden = false;
      this.doing.textContent = revision < 0 ? "Computing…" : `Computing generation ${counted(wanted)}…`;
      this.progress.value = 1 - answer.remaining / this.job.size;
      return void this.refresh();
    }
    if (answer.refusal) return this.failed(answer, wanted);
    if (answer.revision !== revision || (wanted === this.wanted && wanted > answer.end))
      this.wanted = answer.generation;
    this.accept(answer, choices);
    if (!this.transport.playing) await this.showing; // in playback, the next frame is fetched meanwhile
  }

  failed({ refusal }, wanted) {
    [this.status.hidden, this.job, this.wanted] = [true, null, this.frame?.generation ?? 0];
    if (this.frame) this.transport.show(this.frame);
    else if (wanted) this.refresh(); // the address may be at fault
    this.refuse(refusal);
  }

  /** `asked` has the choices that the frame was asked for with. */
  accept(frame, asked) {
    [this.status.hidden, this.job, this.revision] = [true, null, frame.revision];
    if (JSON.stringify(asked) === JSON.stringify(this.choices)) {
      const wasMistyped = frame.genomeProblem && this.frame?.genome !== asked.genome; // else the board has changed
      const earlier = wasMistyped && this.frame?.genome;
      this.choices = { colouring: frame.colouring, genome: earlier || frame.genome };
      if (wasMistyped) this.tools.problem.show(frame.genomeProblem);
      if (earlier) this.refresh();
    }
    this.showing = Promise.resolve(this.showing)
      .then(() => this.signal.aborted || this.show(frame))
      .catch(reportError);
  }

  async show(frame) {
    const [before, { views }] = [this.frame, frame];
    if (before && String(views[0].size) !== String(before.views[0].size))
      Object.assign(this, { zoom: 1, centre: [0.5, 0.5], chosen: null });
    this.lattices.splice(views.length).forEach((lattice) => lattice.remove());
    while (this.lattices.length < views.length) {
      this.lattices.push(new Lattice(this, this.lattices.length));
      this.shelf.append(this.lattices.at(-1).node);
    }
    this.shelf.style.setProperty("--lattices", views.length);
    this.shelf.classList.toggle("gk-wide", views[0].size[1] > 2 * views[0].size[0]);
    // Every number changes at the same moment as the picture.
    const pictures = await Promise.all(views.map(Lattice.decode));
    this.frame = frame;
    this.showControls(frame);
    this.showReadout(frame.readout);
    await Promise.all(views.map((view, side) => this.lattices[side].show(view, pictures[side])));
    Object.assign(this.root.dataset, { generation: frame.generation, revision: frame.revision });
    this.panels.show(frame);
    this.publish();
    if (!before && this.zoom > 1 && views.some((view) => !view.image.whole)) this.refresh();
  }

  showControls(frame) {
    this.transport.show(frame);
    this.tools.show(frame);
  }

  async fetchReadout() {
    const { generation, readout } = await this.ask("readout");
    if (generation === this.frame.generation) this.showReadout(readout);
  }

  showReadout(readout) {
    const isCurrent = readout && this.pointer?.[0] === readout.place[0];
    this.lattices.forEach((lattice) => lattice.showReadout(isCurrent && readout.place[0] === lattice.side && readout));
  }

  publish() {
    const { generation, colouring, colourings, genome, picking } = this.frame;
    const isZoomed = this.zoom > 1;
    const parts = {
      ...this.identity,
      generation: this.isLab ? null : generation,
      colouring: colouring === Object.keys(colourings)[0] ? null : colouring,
      genome: colouring === picking ? genome : null,
      zoom: isZoomed ? Number(this.zoom.toPrecision(5)) : null,
      centre: isZoomed ? this.centre.map((share) => Number(share.toFixed(6))).join() : null,
      cell: this.chosen?.slice(1).join(),
      side: this.chosen?.[0] ? "second" : null,
    };
    this.writeAddress(parts);
    return parts;
  }
}
