// The Replay page: the runs that the address names, or else a list to choose one from.

import { addressOf, navigate, readAddress, remembered } from "./address.js";
import { Problem, button, counted, element, fill, heading, link, menu } from "./dom.js";
import { Player } from "./player.js";
import { ask, coalesced, component } from "./server.js";

const lastWatched = remembered("replay");

/** A field to search the runs' titles, and the first runs that it finds. */
function runChooser(run, choose) {
  const search = element("input.search", { type: "search", ariaLabel: "Find a run", placeholder: "Find a run" });
  const [list, note] = [element("div.choices"), element("p.hint")];
  const find = coalesced(async () => {
    const { runs = [], total, refusal } = await ask("page/runs", { run, search: search.value });
    list.replaceChildren(...runs.map(([name, title]) => button(title, () => choose(name), title)));
    const more = total > runs.length ? `${counted(total - runs.length)} more; type to find them.` : "";
    note.textContent = refusal ?? (total ? more : "No run was found.");
  });
  search.oninput = find;
  return { node: element("div.chooser", {}, search, list, note), find };
}

class Replay extends Player {
  constructor(root, signal, address, { token, title, about, control }) {
    const { run, beside } = address;
    super(root, signal, { token, address, identity: { run, beside } });
    const putBeside = (other) => navigate(addressOf("replay", { ...this.publish(), beside: other, side: null }));
    const chooser = runChooser(run, putBeside);
    const compare = menu("Compare", chooser.node);
    compare.ontoggle = () => compare.open && chooser.find();
    this.scenarios = element("div.scenarios");
    this.differences = element("p.differences", { hidden: true });
    const actions = element(
      "div.bar",
      {},
      beside && button("Show one run", () => putBeside(null), "Show one run"),
      !beside && control && button(control, () => putBeside("control"), control),
      !beside && compare,
      menu("Scenario", this.scenarios),
      button("Open in the lab", () => this.inOrder(() => this.openInLab()), "Open in the lab"),
    );
    root.append(element("div.top", {}, heading(title, about), actions), this.differences, this.node);
    addEventListener("pagehide", () => this.close(), { signal });
    this.refresh();
  }

  close() {
    super.close();
    this.ask("close", {}, { keepalive: true });
  }

  async openInLab() {
    const { token, refusal } = await this.ask("lab", { generation: this.present });
    if (refusal) return this.refuse(refusal);
    remembered(`board ${token}`).set(true);
    navigate(addressOf("lab", { board: token }));
  }

  /** The server keeps only so many replays open. */
  async failed(answer, wanted) {
    const { token } = answer.expired ? await ask("page/replay", this.identity) : {};
    if (!token) return super.failed(answer, wanted);
    this.token = token;
    this.refresh();
  }

  showControls(frame) {
    super.showControls(frame);
    fill(this.scenarios, frame.scenarios, (texts) => texts.map((text) => element("pre", {}, text)));
    this.differences.hidden = !frame.differences;
    fill(this.differences, frame.differences ?? [], (keys) => [
      keys.length ? "First | second:" : "Both runs have the same keys.",
      ...keys.map(([key, left, right]) => element("span", {}, element("code", {}, key), ` ${left} | ${right}`)),
    ]);
  }

  publish() {
    const parts = super.publish();
    if (!this.transport.playing) lastWatched.set({ parts, title: this.frame.views[0].title });
    return parts;
  }
}

async function start(root, signal) {
  const address = readAddress();
  if (!address.run) {
    const chooser = runChooser("", (run) => navigate(addressOf("replay", { run })));
    const last = lastWatched.get();
    root.append(
      heading("Replay", "Choose a run here, in the table of runs, or by a click on a figure."),
      last ? element("div", {}, link(addressOf("replay", last.parts), `Go on with ${last.title}`)) : "",
      chooser.node,
    );
    return chooser.find();
  }
  const waiting = root.appendChild(element("p.hint.waiting", {}, "Opening the run, or computing it from its seed…"));
  const answer = await ask("page/replay", { run: address.run, beside: address.beside });
  waiting.remove();
  if (signal.aborted) return;
  if (answer.refusal)
    return root.append(new Problem(answer.refusal).node, element("p", {}, link("runs", "See all runs")));
  if (address.generation === "last") address.generation = String(answer.last);
  new Replay(root, signal, address, answer);
}

export default component(start);
