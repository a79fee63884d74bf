// What stands beside and below the lattices: the chosen cell's explanation, the commonest genomes, and the plots.

import { counted, element, fill, legend, pause } from "./dom.js";
import { Panel } from "./panel.js";
import { coalesced } from "./server.js";

const isDark = (colour) =>
  [0.3, 0.59, 0.11].reduce((sum, weight, i) => sum + weight * parseInt(colour.substr(1 + 2 * i, 2), 16), 0) < 135;

function explanation({ name, title, generation, sentences, caption, diagram }) {
  const fields = diagram.map(({ step, colour, text, marked }) => {
    const node = element(marked ? "span.marked" : "span", { title: text }, text);
    node.classList.toggle("gk-self", !step[0] && !step[1]);
    const style = {
      gridArea: `${step[0] + 2} / ${Math.floor(step[1]) + 2}`,
      translate: step[1] % 1 ? "calc(50% + 1px)" : "",
      background: colour,
      color: isDark(colour) ? "#fff" : "#111",
    };
    Object.assign(node.style, style);
    return node;
  });
  const place = element("small", {}, `${name} in generation ${counted(generation)}`);
  return [
    fields.length ? element("figure", {}, element("div.diagram", {}, ...fields), element("small", {}, caption)) : "",
    element("div", {}, element("strong", {}, title), place, ...sentences.map((text) => element("p", {}, text))),
  ];
}

function leaderTable({ title, rows }, onPick) {
  const line = (row) => [
    ...legend([row], onPick),
    element("span", {}, counted(row.count)),
    element("span", {}, row.share),
  ];
  const lines = rows.length ? rows.flatMap(line) : [element("p.hint", {}, "No cell is alive.")];
  return element("figure.panel.leaders", {}, element("figcaption", {}, title), element("div", {}, ...lines));
}

export class SidePanels {
  constructor(player) {
    this.player = player;
    this.inspector = element("section.inspector", { ariaLabel: "Chosen cell" });
    this.leaders = element("div.contents");
    this.beside = element("div.plots", {}, this.leaders);
    this.aside = element("aside", {}, this.inspector, this.beside);
    this.more = element("div.plots");
    this.heatmapsNode = element("div.plots.heatmaps");
    this.below = [this.more, element("h2.section", {}, "Through time"), this.heatmapsNode];
    [this.plots, this.heatmaps, this.keys] = [[], [], {}];
    this.onPick = (genome) => player.choose({ genome, colouring: player.frame.picking });
    this.explain = coalesced(() => this.fetchCell());
    // These give way to the lattice: they wait for a lull in a drag, and come seldom during playback.
    this.updatePresent = coalesced(() => this.paced(700, () => this.fetchPresent()));
    this.updatePlots = coalesced(() => this.paced(1000, () => this.fetchPlots()));
    this.updateHeatmaps = coalesced(() => this.paced(3000, () => this.fetchHeatmaps()));
    const watcher = new IntersectionObserver((entries) => {
      this.heatmapsInSight = entries.at(-1).isIntersecting;
      if (player.frame) this.showHeatmaps();
    });
    watcher.observe(this.heatmapsNode);
  }

  async paced(patience, work) {
    const since = performance.now();
    while (performance.now() - since < patience && performance.now() - this.player.movedAt < 150) await pause(40);
    while (this.player.transport.playing && performance.now() - since < patience) await pause(100);
    if (!this.player.signal.aborted) await work();
  }

  /** Call `update` if `values` differ from those of the last call under this name. */
  whenChanged(name, values, update) {
    if (this.keys[name] !== (this.keys[name] = String(values))) update();
  }

  show({ generation, revision, last, colouring }) {
    [...this.plots, ...this.heatmaps].forEach((panel) => panel.point(generation));
    this.whenChanged("cell", [revision, generation, colouring], this.explain);
    this.whenChanged("present", [revision, generation, colouring], this.updatePresent);
    this.whenChanged("plots", [revision, last, colouring], this.updatePlots);
    this.showHeatmaps();
  }

  showHeatmaps() {
    const { frame, chosen } = this.player;
    const values = [frame.revision, frame.last, frame.colouring, frame.genome, chosen?.[1]];
    if (this.heatmapsInSight) this.whenChanged("heatmaps", values, this.updateHeatmaps);
  }

  /** The user has chosen a cell, whose genome becomes the chosen one. */
  inspect() {
    this.takesGenome = true;
    this.explain();
    this.showHeatmaps();
  }

  newPanel() {
    const panel = new Panel({ onSeek: (generation) => this.player.transport.go(generation), onPick: this.onPick });
    return Object.assign(panel, { generation: this.player.frame.generation });
  }

  /** The population plot is the first and the cluster plot the second. As many as fit stand beside the lattices. */
  plot(index) {
    const { lattices, isLab } = this.player;
    while (this.plots.length <= index) this.plots.push(this.newPanel());
    const room = (lattices.length > 1 ? 1 : isLab ? 2 : 6) - this.leaders.childElementCount;
    for (const [place, { node }] of this.plots.entries()) {
      const [parent, order] = place < room ? [this.beside, place] : [this.more, place - Math.max(room, 0)];
      const present = [...parent.children].filter((child) => child !== this.leaders)[order];
      if (present !== node) parent.insertBefore(node, present ?? null);
    }
    return this.plots[index];
  }

  async fetchCell() {
    const { player } = this;
    const answer = player.chosen ? await player.ask("cell") : {};
    if (answer.remaining) return void this.explain();
    const hint = `${player.isLab ? "Choose Inspect, or right-click a cell," : "Click a cell"} to see what it is, and why.`;
    fill(this.inspector, answer, () =>
      answer.name ? explanation(answer) : [element("p.hint", {}, answer.refusal ?? hint)],
    );
    if (!answer.name || String(answer.place) !== String(player.chosen)) return;
    if (this.takesGenome && answer.genome) player.choose({ genome: answer.genome });
    this.takesGenome = false;
    player.chosen = [answer.place[0], ...answer.centre.map((at) => Number(at.toFixed(2)))];
    if (String(answer.place) !== String(player.chosen)) player.redraw();
  }

  async fetchPresent() {
    const { remaining, clusters, leaders } = await this.player.ask("present");
    if (remaining) this.updatePresent();
    if (!clusters) return;
    fill(this.leaders, leaders, () => leaders.map((table) => leaderTable(table, this.onPick)));
    await this.plot(1).draw(clusters);
  }

  async fetchPlots() {
    const { panels, complete, refusal, remaining } = await this.player.ask("plots");
    if (remaining) this.updatePlots();
    if (!panels) return void (refusal && this.player.refuse(refusal));
    for (const [index, panel] of panels.entries()) {
      await this.plot(index && index + 1).draw(panel);
      await pause(0); // a frame may be waiting to be drawn
    }
    this.plots.splice(Math.max(2, panels.length + 1)).forEach((panel) => panel.remove());
    this.player.root.dataset.plots = complete ? "complete" : "partial";
    if (!complete) this.updatePlots();
  }

  async fetchHeatmaps() {
    const { panels, complete, remaining } = await this.player.ask("heatmaps");
    if (remaining || complete === false) this.updateHeatmaps();
    if (!panels) return;
    for (const [index, panel] of panels.entries()) {
      this.heatmaps[index] ??= this.newPanel();
      if (!this.heatmaps[index].node.isConnected) this.heatmapsNode.append(this.heatmaps[index].node);
      await this.heatmaps[index].draw(panel);
      await pause(0);
    }
    this.heatmaps.splice(panels.length).forEach((panel) => panel.remove());
    this.player.root.dataset.heatmaps = complete ? "complete" : "partial";
  }
}
