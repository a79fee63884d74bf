// The slider, the buttons and the keys that move through generations.

import { Problem, TextField, button, counted, element, fill, icon, pause } from "./dom.js";

const SPEEDS = [1, 2, 5, 10, 20, 30, 60, 200, 1000]; // generations a second
const LONGEST_SKIP = 0.25; // seconds of playback; past it, play slows rather than falls ever further behind

export class Transport {
  constructor(player) {
    this.player = player;
    this.playing = null;
    // The lab's buttons have the names that "Rats and Lemmings" gives them.
    this.words = player.isLab ? ["Start", "Stop"] : ["Play", "Pause"];
    this.toggle = button(this.words[0], () => (this.playing ? this.stop() : this.play()));
    this.toggle.classList.add("gk-primary");
    const oninput = (event) => this.go(event.target.valueAsNumber);
    this.slider = element("input.slider", { type: "range", min: 0, max: 0, ariaLabel: "Generation slider", oninput });
    this.slider.onpointerdown = () => this.stop();
    this.number = new TextField((text) => this.goToTyped(text), { ariaLabel: "Generation", inputMode: "numeric" });
    this.number.node.classList.add("gk-number");
    this.number.node.addEventListener("keydown", (event) => event.key === "Enter" && event.target.blur());
    this.problem = new Problem();
    this.last = element("span.last");
    this.speed = element("select", { ariaLabel: "Speed", title: "Generations a second" });
    this.speed.append(...SPEEDS.map((speed) => new Option(`${counted(speed)} / s`, speed)));
    this.speed.value = player.isLab ? 10 : 20;
    this.node = element(
      "div.bar",
      {},
      this.toggle,
      button("Rewind", () => this.go(0), icon("rewind")),
      button("Step back", () => this.step(-1), icon("back")),
      button("Step", () => this.step(1), player.isLab && "Step", icon("forward")),
      this.slider,
      element("label.generation", {}, "Generation", this.number.node, this.last),
      this.speed,
      this.problem.node,
    );
    this.showState();
    document.addEventListener("keydown", (event) => this.key(event), { signal: player.signal });
  }

  show({ generation, last }) {
    this.slider.max = last;
    this.slider.value = this.player.wanted;
    this.slider.style.setProperty("--done", `${(100 * this.slider.value) / (last || 1)}%`);
    this.number.show(String(generation));
    this.last.textContent = `of ${counted(last)}`;
  }

  showState() {
    const word = this.words[this.playing ? 1 : 0];
    this.toggle.title = this.toggle.ariaLabel = word;
    fill(this.toggle, word, () => [icon(this.playing ? "pause" : "play"), word]);
  }

  /** `target` gives the generation when its turn comes, since a change that is on its way may move the run. */
  move(target) {
    this.stop();
    this.problem.show(null);
    this.player.inOrder(() => void this.player.seek(target()));
  }

  go(generation) {
    this.move(() => generation);
  }

  step(by) {
    this.move(() => this.player.wanted + by);
  }

  goToTyped(text) {
    // The page writes 1,000, so it reads that too.
    if (/^\s*(\d+|\d{1,3}(,\d{3})+)\s*$/.test(text)) return this.go(Number(text.replaceAll(",", "")));
    if (text.trim()) this.problem.show(`generation: expected a whole number from 0, not '${text}'`);
    if (this.player.frame) this.show(this.player.frame);
  }

  key(event) {
    const { target, key } = event;
    const isTaken = target.closest("input:not([type=range]), textarea, [role=tab], select");
    if (isTaken || event.altKey || event.ctrlKey || event.metaKey || !this.player.frame) return;
    const stride = event.shiftKey ? 10 : 1;
    if (key === "ArrowLeft" || key === "ArrowRight") this.step(key === "ArrowLeft" ? -stride : stride);
    else if (key === "Home" || key === "End") this.go(key === "Home" ? 0 : this.player.frame.last);
    else if (key === " " && !target.closest("button, a, summary")) this.toggle.click();
    else return;
    event.preventDefault();
  }

  async play() {
    const { player } = this;
    const playing = (this.playing = {});
    this.showState();
    this.problem.show(null);
    await player.inOrder(() => void player.seek(player.wanted >= player.frame?.end ? 0 : player.wanted));
    await player.refresh();
    let [then, owed] = [performance.now(), 1];
    while (this.playing === playing && player.wanted < player.frame?.end) {
      const [now, speed] = [performance.now(), Number(this.speed.value)];
      owed += Math.min((now - then) / 1000, LONGEST_SKIP) * speed;
      then = now;
      const step = Math.floor(owed);
      owed -= step;
      // A hidden tab paints nothing, and so rests.
      if (step) await Promise.all([player.seek(player.wanted + step), new Promise(requestAnimationFrame)]);
      else await pause(Math.min(50, (1000 * (1 - owed)) / speed));
      while (player.queue) await player.queue;
    }
    if (this.playing === playing) this.stop();
  }

  stop() {
    if (!this.playing) return;
    this.playing = null;
    this.showState();
    if (this.player.signal.aborted || !this.player.frame) return;
    this.player.publish();
    this.player.panels.show(this.player.frame);
  }
}
