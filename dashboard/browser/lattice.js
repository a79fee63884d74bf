// One lattice, drawn by plotly as a layout image. It turns the pointer into cells, and leaves what they mean to the player.

import { button, counted, element, fill, icon, legend, pause } from "./dom.js";

const GRID_FROM = 7; // pixels a cell
const FEWEST_CELLS = 6; // across, at the closest zoom
const LOADED_BY = 2000; // milliseconds; a lattice that is out of sight loads nothing
const DRAWING_GRAIN = 8; // points to a unit of a drawing, whose sites are no squares
const DRAG_FROM = 4; // pixels
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The points after `from` on the straight line to `to`, `grain` to a unit, since a quick drag skips some. */
function line(from, to, grain) {
  const steps = grain * Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
  return Array.from({ length: steps }, (_, i) =>
    from.map((at, axis) => Math.round(grain * (at + ((to[axis] - at) * (i + 1)) / steps)) / grain),
  );
}

export class Lattice {
  /** Lattices share the player's `zoom` and `centre`. */
  constructor(player, side) {
    Object.assign(this, { player, side });
    this.window = [0, 0, 1, 1]; // what is in sight: top, left, height and width, as shares of the whole
    this.title = element("strong");
    this.counts = element("span.counts");
    this.plot = element("div.plot");
    this.field = element("div.field", { role: "img" }, this.plot);
    this.legend = element("div.legend");
    this.readout = element("output.readout", { ariaLabel: "Cell under the pointer", ariaLive: "off" });
    const zoom = element(
      "span.zoom",
      {},
      button("Zoom out", () => this.zoom(0.5), icon("minus")),
      button("Zoom in", () => this.zoom(2), icon("plus")),
      button("Show all", () => player.look(1, [0.5, 0.5]), icon("fit")),
    );
    const caption = element("figcaption", {}, element("span.names", {}, this.title, this.counts), zoom);
    this.node = element("figure.lattice", {}, caption, this.field, this.readout, this.legend);
    this.field.onpointerdown = (event) => this.press(event);
    this.field.addEventListener("pointermove", (event) => this.view && player.point([side, ...this.cellAt(event)]));
    this.field.onpointerleave = () => player.point(null);
    this.field.oncontextmenu = (event) => {
      event.preventDefault();
      player.inspect(side, this.cellAt(event));
    };
    this.field.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return; // a plain wheel scrolls the page
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 100), this.shareAt(event));
    };
    const measure = () => {
      this.room = [parseFloat(getComputedStyle(this.field).maxHeight), this.node.clientWidth];
      this.draw();
    };
    new ResizeObserver(measure).observe(caption);
    addEventListener("resize", measure, { signal: player.signal });
  }

  /** plotly's heatmap and image traces copy each frame through a canvas. A blob is drawn as it is, and can be let go. */
  static async decode({ image: { source } }) {
    const text = atob(source.slice(source.indexOf(",") + 1));
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const picture = new Image();
    await new Promise((onload, onerror) =>
      Object.assign(picture, { onload, onerror, src: URL.createObjectURL(new Blob([bytes], { type: "image/png" })) }),
    );
    return picture;
  }

  remove() {
    Plotly.purge(this.plot);
    this.view = null;
    this.node.remove();
  }

  showReadout(readout) {
    this.readout.textContent = readout ? readout.text : "";
  }

  async show(view, picture) {
    const [before, { frame }] = [this.picture, this.player];
    Object.assign(this, { view, picture });
    this.room ??= [parseFloat(getComputedStyle(this.field).maxHeight), this.node.clientWidth];
    const ended = view.generation < frame.generation ? ` (ended at ${counted(view.generation)})` : "";
    this.title.textContent = frame.views.length > 1 ? view.title + ended : "";
    const facts = [
      ...view.counts.map(([label, count]) => `${label}: ${counted(count)}`),
      view.rule && `rule ${view.rule}`,
      view.about,
    ];
    fill(this.counts, facts, () =>
      facts.filter(Boolean).flatMap((fact, i) => [i ? " · " : "", element("span", {}, fact)]),
    );
    this.field.ariaLabel = `Generation ${view.generation}. ${this.counts.textContent}`;
    fill(this.legend, view.legend, legend);
    const loaded = new Promise((resolve) => this.plot.addEventListener("load", resolve, { capture: true, once: true }));
    await this.draw();
    await Promise.race([loaded, pause(LOADED_BY)]);
    if (before) URL.revokeObjectURL(before.src);
  }

  /** Pixels along a cell's side when the whole lattice is in sight. */
  get leastScale() {
    return Math.min(...this.room.map((pixels, axis) => pixels / this.view.size[axis]));
  }

  /** The field's height and width. As the zoom rises it grows, until it fills its room. This sets `window`. */
  fit() {
    const { zoom, centre } = this.player;
    const whole = this.view.size.map((cells) => cells * this.leastScale * zoom);
    const shares = whole.map((pixels, axis) => Math.min(1, this.room[axis] / pixels));
    this.window = [...shares.map((share, axis) => clamp(centre[axis] - share / 2, 0, 1 - share)), ...shares];
    return whole.map((pixels, axis) => Math.max(10, Math.round(pixels * shares[axis])));
  }

  async draw() {
    if (!this.view || !this.room[1]) return;
    const { size, image } = this.view;
    const [height, width] = this.fit();
    Object.assign(this.field.style, { height: `${height}px`, width: `${width}px` });
    this.field.classList.toggle("gk-zoomed", this.player.zoom > 1);
    this.field.classList.toggle("gk-drawn", image.drawn);
    const [y, x] = size.map((cells, axis) =>
      [0, this.window[2 + axis]].map((at) => (this.window[axis] + at) * cells - 0.5),
    );
    const shapes = !image.drawn && width / (x[1] - x[0]) >= GRID_FROM ? [this.grid(x, y)] : [];
    if (this.player.chosen?.[0] === this.side) {
      const [[, row, column], half] = [
        this.player.chosen,
        Math.max(image.drawn ? 0.7 : 0.5, (4 * (x[1] - x[0])) / width),
      ];
      const type = image.drawn ? "circle" : "rect";
      const box = { type, x0: column - half, x1: column + half, y0: row - half, y1: row + half };
      shapes.push({ ...box, line: { color: "#000", width: 4 } }, { ...box, line: { color: "#fff", width: 2 } });
    }
    const place = { xref: "x", yref: "y", x: image.left - 0.5, y: image.top - 0.5, sizing: "stretch", layer: "below" };
    const [sizex, sizey] = [this.picture.width * image.stride, this.picture.height * image.stride];
    const layout = {
      width,
      height,
      margin: { l: 0, r: 0, t: 0, b: 0 },
      xaxis: { visible: false, range: x },
      yaxis: { visible: false, range: y.toReversed() },
      paper_bgcolor: "#0000",
      plot_bgcolor: "#0000",
      dragmode: false,
      hovermode: false,
      images: [{ source: this.picture.src, ...place, sizex, sizey }],
      shapes,
    };
    await Plotly.react(this.plot, [], layout, { displayModeBar: false });
  }

  grid(x, y) {
    const edges = ([from, to]) =>
      Array.from({ length: Math.ceil(to - from) }, (_, i) => Math.ceil(from - 0.5) + i + 0.5);
    const path = [...edges(x).map((at) => `M${at},${y[0]}V${y[1]}`), ...edges(y).map((at) => `M${x[0]},${at}H${x[1]}`)];
    return { type: "path", path: path.join(""), line: { color: "#00000026", width: 1 } };
  }

  /** Where the pointer is, as [down, across] shares of the field. */
  shareAt({ clientX, clientY }) {
    const box = this.field.getBoundingClientRect();
    return [(clientY - box.top) / box.height, (clientX - box.left) / box.width];
  }

  get grain() {
    return this.view.image.drawn ? DRAWING_GRAIN : 1;
  }

  /** The cell under the pointer or, in a drawing, the point. The server knows which site is there. */
  cellAt(event) {
    return this.shareAt(event).map((share, axis) => {
      const at = (this.window[axis] + clamp(share, 0, 0.9999) * this.window[2 + axis]) * this.view.size[axis];
      return Math.round((at - 0.5) * this.grain) / this.grain + 0;
    });
  }

  /** The middle of what is in sight, as shares of the lattice. */
  get middle() {
    return [0, 1].map((axis) => this.window[axis] + this.window[2 + axis] / 2);
  }

  /** The point at `about` in the field stays where it is. */
  zoom(factor, about = [0.5, 0.5]) {
    const closest = Math.max(1, Math.min(...this.room) / FEWEST_CELLS / this.leastScale);
    const zoom = clamp(this.player.zoom * factor, 1, closest);
    const shift = (axis) => (about[axis] - 0.5) * this.window[2 + axis] * (1 - this.player.zoom / zoom);
    this.player.look(
      zoom,
      this.middle.map((at, axis) => at + shift(axis)),
    );
  }

  /** With a brush, a drag paints. Without, it pans, and a click chooses a cell. */
  press(down) {
    if (down.button !== 0 || !this.view) return;
    const { field, player, middle } = this;
    const { brush } = player.tools;
    const [start, paint] = [this.shareAt(down), down.shiftKey || brush === null ? null : player.beginStroke(brush)];
    let [last, dragged] = [this.cellAt(down), false];
    paint?.([last]);
    field.setPointerCapture(down.pointerId);
    field.onpointermove = (event) => {
      dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_FROM;
      const moved = (at, axis) => clamp(middle[axis] + (start[axis] - at) * this.window[2 + axis], 0, 1);
      if (paint) paint(line(last, (last = this.cellAt(event)), this.grain));
      else if (dragged) player.look(player.zoom, this.shareAt(event).map(moved));
    };
    field.onpointerup = field.onpointercancel = (event) => {
      field.onpointermove = field.onpointerup = field.onpointercancel = null;
      if (!paint && !dragged && event.type === "pointerup") player.inspect(this.side, last);
    };
  }
}
