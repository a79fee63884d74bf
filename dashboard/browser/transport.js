// The slider, the buttons and the keys that move through generations.

import { button, counted, element, fill, icon, pause } from "./dom.js";

const SPEEDS = [1, 2, 5, 10, 20, 30, 60, 200, 1000]; // generations a second
const LONGEST_SKIP = 0.25; // seconds of playback; past it, play slows rather than falls ever further behind

export class Transport {
  constructor(player) {
    this.player = player;
    this.playing = null;
    this.typing = false;
    // The lab's buttons have the names that "Rats and Lemmings" gives them.
    this.words = player.isLab ? ["Start", "Stop"] : ["Play", "Pause"];
    this.toggle = button(this.words[0], () => (this.playing ? this.stop() : this.play()));
    this.toggle.classList.add("gk-primary");
    const jump = (event) => event.target.value && this.go(event.target.valueAsNumber);
    const oninput = (event) => player.seek(event.target.valueAsNumber);
    this.slider = element("input.slider", { type: "range", min: 0, max: 0, ariaLabel: "Generation slider", oninput });
    this.slider.onpointerdown = () => this.stop();
    this.number = element("input.number", { type: "number", min: 0, ariaLabel: "Generation", onchange: jump });
    this.number.oninput = () => (this.typing = true);
    this.last = element("span.last");
    this.speed = element("select", { ariaLabel: "Speed", title: "Generations a second" });
    this.speed.append(...SPEEDS.map((speed) => new Option(`${counted(speed)} / s`, speed)));
    this.speed.value = player.isLab ? 10 : 20;
    this.node = element(
      "div.bar",
      {},
      this.toggle,
      button("Rewind", () => this.go(0), icon("rewind")),
      button("Step back", () => this.go(player.wanted - 1), icon("back")),
      button("Step", () => this.go(player.wanted + 1), player.isLab && "Step", icon("forward")),
      this.slider,
      element("label.generation", {}, "Generation", this.number, this.last),
      this.speed,
    );
    this.showState();
    document.addEventListener("keydown", (event) => this.key(event), { signal: player.closing.signal });
  }

  show({ last }) {
    this.slider.max = last;
    this.slider.value = this.player.wanted;
    this.slider.style.setProperty("--done", `${(100 * this.slider.value) / (last || 1)}%`);
    if (!this.typing) this.number.value = this.player.frame.generation;
    this.last.textContent = `of ${counted(last)}`;
  }

  showState() {
    const word = this.words[this.playing ? 1 : 0];
    this.toggle.title = this.toggle.ariaLabel = word;
    fill(this.toggle, word, () => [icon(this.playing ? "pause" : "play"), word]);
  }

  go(generation) {
    this.typing = false;
    this.stop();
    this.player.seek(generation);
  }

  key(event) {
    const { target, key } = event;
    const typing = target.closest("input:not([type=range]), textarea, [role=tab], [role=slider]");
    if (typing || event.altKey || event.ctrlKey || event.metaKey || !this.player.frame) return;
    const [stride, now] = [event.shiftKey ? 10 : 1, this.player.wanted];
    const generation = { ArrowLeft: now - stride, ArrowRight: now + stride, Home: 0, End: this.player.frame.last }[key];
    if (generation !== undefined) this.go(generation);
    else if (key === " " && !target.closest("button, a, summary, select")) this.toggle.click();
    else return;
    event.preventDefault();
  }

  async play() {
    const { player } = this;
    const playing = (this.playing = { since: performance.now() });
    this.showState();
    await player.seek(player.wanted >= player.frame?.end ? 0 : player.wanted);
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
    }
    if (this.playing === playing) this.stop();
  }

  stop() {
    if (!this.playing) return;
    this.playing = null;
    this.showState();
    this.player.rest();
  }
}
