// The Lab page. gridkin.dashboard.lab owns the board: every change goes there, one at a time, with its revision.

import { readAddress, remembered } from "./address.js";
import { Problem, button, element, fill, heading, saveFile } from "./dom.js";
import { Form } from "./form.js";
import { Player } from "./player.js";
import { ask, component } from "./server.js";

const lastView = remembered("lab");
const REPLACING = ["experiment", "model", "file"]; // these bring another board
const STOPPING = [...REPLACING, "undo", "reset", "reseed"];

class Lab extends Player {
  constructor(root, signal, address, { token, notice }) {
    super(root, signal, { token, address, identity: { board: token }, isLab: true });
    this.form = new Form(this);
    this.heading = element("div");
    const action = (kind, label, title) =>
      Object.assign(
        button(label, () => this.act(kind), label),
        { title },
      );
    this.tools.actions.prepend(
      action("undo", "Undo", "Take back the last stroke or change"),
      action("reset", "Reset", "The same start, with nothing painted"),
      action("reseed", "Reseed", "A new random start, and new luck after it"),
    );
    const download = button("Download as a cube", () => this.inOrder(() => this.download()), "Download as a cube");
    download.title = "The history up to the generation on show, with every edit";
    this.form.node.append(download);
    root.classList.add("gk-lab");
    root.append(this.form.node, element("div.board", {}, this.heading, this.node));
    this.refuse(notice);
    addEventListener("beforeunload", (event) => this.changing && event.preventDefault(), { signal });
    this.inOrder(() => this.refresh()); // nothing can be changed before the revision is known
  }

  enterTyping() {
    super.enterTyping();
    this.form?.enterTyping();
  }

  /** `details` may be a function, which is called when the change's turn comes. It resolves to a refusal, if any. */
  async change(kind, details = {}) {
    if (STOPPING.includes(kind)) this.transport.stop();
    let refusal;
    await this.inOrder(async () => {
      const own = details instanceof Function ? await details() : details;
      if (REPLACING.includes(kind)) this.choices.genome = "";
      if (kind === "model") this.choices.colouring = null;
      const choices = { ...this.choices };
      this.changing = this.ask("change", { kind, generation: this.present, ...own });
      const answer = await this.changing;
      this.changing = null;
      if (!(refusal = answer.refusal)) {
        [this.revision, this.wanted] = [answer.revision, answer.generation];
        this.refuse(null);
        this.form.changed(kind, answer.notice);
        if (REPLACING.includes(kind)) this.tools.problem.show(null);
      }
      if (answer.views) this.accept(answer, choices);
      else this.refresh();
    });
    await this.showing;
    return refusal;
  }

  async act(kind, details) {
    const refusal = await this.change(kind, details);
    if (refusal) this.refuse(refusal);
  }

  /** A function that paints cells as part of one stroke. Cells that gather while a part is on its way go together. */
  beginStroke(brush) {
    this.enterTyping();
    const [number, genome] = [Date.now(), this.choices.genome];
    let waiting = null;
    return (cells) => {
      if (waiting || !cells.length) return void waiting?.push(...cells);
      waiting = cells;
      this.act("paint", () => {
        const stroke = { number, brush, cells: waiting };
        waiting = null;
        return { stroke, genome };
      });
    };
  }

  async download() {
    const { blob, refusal } = await this.ask("cube", { generation: this.present });
    if (blob) saveFile(blob, "lab.nc");
    else this.refuse(refusal);
  }

  publish() {
    const parts = super.publish();
    if (!this.transport.playing) lastView.set(parts);
    return parts;
  }

  showControls(frame) {
    super.showControls(frame);
    fill(this.heading, frame.heading, ({ title, about }) => [heading(title, about)]);
    this.form.show(frame);
  }
}

async function start(root, signal) {
  const address = location.search ? readAddress() : (lastView.get() ?? {});
  const { board } = address;
  const answer = await ask("page/lab", { board, is_own_board: Boolean(remembered(`board ${board}`).get()) });
  if (signal.aborted) return;
  if (answer.refusal) return root.append(new Problem(answer.refusal).node);
  remembered(`board ${answer.token}`).set(true);
  new Lab(root, signal, address, answer);
}

export default component(start);
