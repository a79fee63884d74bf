// Replay and the lab. This keeps what the user is looking at, and asks gridkin.dashboard.player for everything else.

import { button, counted, element, pause } from "./dom.js";
import { Lattice } from "./lattice.js";
import { ask, coalesced, component } from "./server.js";
import { SidePanels } from "./side_panels.js";
import { Tools } from "./tools.js";
import { Transport } from "./transport.js";

class Player {
  /** A replay has an `address`. The lab has none, and calls `rerun` when its form may be out of date. */
  constructor(root, { token, address }, rerun) {
    Object.assign(this, { root, token, address, rerun, isLab: !address });
    this.closing = new AbortController();
    this.revision = this.isLab ? -1 : 0; // with an old revision, a board answers with the generation that it is at
    this.wanted = address?.generation ?? 0;
    this.choices = { colouring: address?.colouring, genome: address?.genome ?? "" };
    this.window = [0, 0, 1];
    this.lattices = [];
    this.refresh = coalesced(() => this.fetchFrame());
    this.publish = coalesced(() => this.writeAddress());

    this.transport = new Transport(this);
    this.tools = new Tools(this);
    this.sidePanels = new SidePanels(this);
    this.refusal = element("p.refusal", { role: "alert", hidden: true });
    this.progress = element("progress");
    this.doing = element("span");
    const cancel = button("Cancel", () => this.transport.go(this.frame?.generation ?? 0), "Cancel");
    this.status = element("div.status", { role: "status", hidden: true }, this.doing, this.progress, cancel);
    this.shelf = element("div.shelf", {}, this.status);
    const body = element("div.body", {}, this.shelf, this.sidePanels.aside);
    const controls = element("div.controls", {}, this.transport.node, this.tools.node);
    root.classList.toggle("gk-lab", this.isLab);
    root.append(controls, this.refusal, body, this.sidePanels.below);
    this.refresh();
  }

  get closed() {
    return this.closing.signal.aborted;
  }

  update({ revision }) {
    if (revision > this.revision) this.refresh();
  }

  close() {
    this.closing.abort();
    this.transport.stop();
    this.lattices.forEach(({ picture }) => picture && URL.revokeObjectURL(picture.src));
  }

  ask(verb, generation = this.frame.generation) {
    const { revision, window, choices, chosen } = this;
    return ask(`player/${this.token}/${verb}`, { revision, generation, window, ...choices, ...chosen });
  }

  refuse(text) {
    this.refusal.textContent = text ?? "";
    this.refusal.hidden = !text;
    if (text) this.transport.stop();
  }

  // What the user does

  seek(generation) {
    this.wanted = Math.max(0, Math.min(Math.round(generation), this.frame?.end ?? Infinity));
    this.movedAt = performance.now();
    return this.refresh();
  }

  choose(choices) {
    Object.assign(this.choices, choices);
    this.refuse(null);
    this.refresh();
  }

  look(window) {
    this.window = window;
    this.root.classList.toggle("gk-zoomed", window[2] < 1);
    this.lattices.forEach((lattice) => lattice.draw());
    if (this.frame.views.some((view) => !view.image.whole)) this.refresh();
  }

  inspect(side, cell) {
    this.chosen = { side, cell, fresh: true };
    this.lattices.forEach((lattice) => lattice.draw());
    this.sidePanels.explain();
  }

  async change(verb, details) {
    this.changing = ask(`player/${this.token}/${verb}`, details);
    const { refusal, revision, generation } = await this.changing;
    this.refuse(refusal);
    if (refusal) return;
    if (revision > this.revision) {
      // A step asked for while a stroke was on its way still counts.
      if (verb !== "paint") this.wanted = generation;
      this.revision = revision;
    }
    if (verb !== "paint") this.rerun(revision);
    await this.refresh();
  }

  /** The generation has stopped moving, and the options may have been others in this one. */
  rest() {
    if (!this.closed && this.frame && this.frame.ruleChanges !== this.ruleChanges) this.rerun((this.ruleChanges = this.frame.ruleChanges));
  }

  // What the server answers

  async fetchFrame() {
    await this.changing;
    if (this.closed) return;
    const [wanted, choices] = [this.wanted, JSON.stringify(this.choices)];
    const slow = setTimeout(() => this.status.hidden && this.report("Working"), 600);
    const frame = await this.ask("frame", wanted);
    clearTimeout(slow);
    await this.showing;
    if (this.closed) return;
    if (frame.remaining) {
      if (this.job?.wanted !== wanted) this.job = { wanted, size: 0 };
      this.job.size = Math.max(this.job.size, frame.remaining);
      this.report(`Computing generation ${counted(wanted)}`, 1 - frame.remaining / this.job.size);
      return void this.refresh();
    }
    this.status.hidden = true;
    this.job = null;
    if (frame.refusal) {
      if (!this.frame && (this.choices.genome || wanted)) this.refresh(); // the address may be at fault
      this.wanted = this.frame?.generation ?? (this.choices.genome ? wanted : 0);
      this.choices.genome = this.frame?.genome ?? "";
      if (this.frame) this.transport.show(this.frame);
      return this.refuse(frame.refusal);
    }
    if (frame.revision < this.revision) return void this.refresh();
    if (frame.revision > this.revision) this.catchUp(frame);
    if (choices === JSON.stringify(this.choices)) this.choices = { colouring: frame.colouring, genome: frame.genome };
    this.showing = this.show(frame).catch(reportError);
    if (!this.transport.playing) await this.showing; // in playback, the next frame is fetched meanwhile
  }

  /** The form has changed the board. A click on Step or Start may be what sent the form's field, and still counts. */
  catchUp({ revision, generation, ruleChanges }) {
    const { playing } = this.transport;
    if (generation === 0 && performance.now() - playing?.since > 1000) this.transport.stop();
    const stepping = !playing && this.wanted === this.frame?.generation + 1;
    [this.revision, this.wanted, this.ruleChanges] = [revision, generation, ruleChanges];
    if (stepping) this.seek(generation + 1);
  }

  report(text, share) {
    this.status.hidden = false;
    this.doing.textContent = `${text}…`;
    if (share === undefined) this.progress.removeAttribute("value");
    else this.progress.value = share;
  }

  async show(frame) {
    if (String(frame.views[0].size) !== String(this.frame?.views[0].size))
      [this.window, this.chosen] = [[0, 0, 1], null];
    this.frame = frame;
    while (this.lattices.length < frame.views.length) {
      this.lattices.push(new Lattice(this, this.lattices.length));
      this.shelf.append(this.lattices.at(-1).node);
    }
    this.shelf.style.setProperty("--lattices", frame.views.length);
    this.transport.show(frame);
    this.tools.show(frame);
    await Promise.all(frame.views.map((view, side) => this.lattices[side].show(view, frame.views.length > 1)));
    Object.assign(this.root.dataset, { generation: frame.generation, revision: frame.revision });
    this.sidePanels.show(frame);
    if (this.address) this.publish();
    else if (!this.transport.playing) this.rest();
  }

  async writeAddress() {
    if (this.closed || !location.pathname.endsWith("/replay")) return;
    const { generation, colouring, colourings, genome, picks } = this.frame;
    const isDefault = colouring === Object.keys(colourings)[0];
    const { run, beside } = this.address;
    const parts = { run, beside, generation, colouring: isDefault ? null : colouring, genome: picks ? genome : null };
    const query = new URLSearchParams(Object.entries(parts).filter(([, value]) => value || value === 0));
    history.replaceState(history.state, "", `?${query}`);
    await pause(350); // browsers refuse to change the address much more often
  }
}

export default component(Player, ({ token }) => token);
