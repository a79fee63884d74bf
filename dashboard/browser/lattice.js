// One lattice, drawn by plotly as a layout image. It turns the pointer into cells, and leaves what they mean to the player.

import { button, counted, element, fill, icon, legend, pause } from "./dom.js";
import { Plotly } from "./server.js";

const GRID_FROM = 7; // pixels a cell
const LOADED_BY = 2000; // milliseconds; a lattice that is out of sight loads nothing
const DRAG_FROM = 4; // pixels
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The cells after `from` on the straight line to `to`, since a quick drag skips some. */
function line(from, to) {
  const steps = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
  return Array.from({ length: steps }, (_, i) =>
    from.map((at, axis) => Math.round(at + ((to[axis] - at) * (i + 1)) / steps)),
  );
}

/** plotly's heatmap and image traces copy each frame through a canvas. A blob is drawn as it is, and can be let go. */
async function decoded(dataUrl) {
  const text = atob(dataUrl.slice(dataUrl.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const picture = new Image();
  await new Promise((onload, onerror) =>
    Object.assign(picture, { onload, onerror, src: URL.createObjectURL(new Blob([bytes], { type: "image/png" })) }),
  );
  return picture;
}

export class Lattice {
  /** `player` has the `window` that lattices share: [top, left, extent], as shares of the whole. */
  constructor(player, side) {
    Object.assign(this, { player, side });
    this.title = element("strong");
    this.counts = element("span.counts");
    this.plot = element("div.plot");
    this.field = element("div.field", { role: "img" }, this.plot);
    this.legend = element("div.legend");
    const zoom = element(
      "span.zoom",
      {},
      button("Zoom out", () => this.zoom(2), icon("minus")),
      button("Zoom in", () => this.zoom(0.5), icon("plus")),
      button("Show all", () => player.look([0, 0, 1]), icon("fit")),
    );
    const caption = element("figcaption", {}, element("span.names", {}, this.title, this.counts), zoom);
    this.node = element("figure.lattice", {}, caption, this.field, this.legend);
    this.field.onpointerdown = (event) => this.press(event);
    this.field.oncontextmenu = (event) => {
      event.preventDefault();
      player.inspect(side, this.cellAt(event));
    };
    this.field.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return; // a plain wheel scrolls the page
      event.preventDefault();
      this.zoom(Math.exp(clamp(event.deltaY, -40, 40) / 100), this.shareAt(event));
    };
    new ResizeObserver(() => this.draw()).observe(this.field);
  }

  async show(view, titled) {
    const before = this.picture;
    this.picture = await decoded(view.image.source);
    this.view = view;
    this.title.textContent = this.title.title = titled ? view.title : "";
    const ended = view.generation < this.player.frame.generation ? [`ended at ${counted(view.generation)}`] : [];
    const counts = [...view.counts.map(([label, count]) => `${label}: ${counted(count)}`), ...ended].join(" · ");
    this.counts.textContent = counts;
    this.field.ariaLabel = `Generation ${view.generation}. ${counts}`;
    this.node.style.setProperty("--aspect", view.size[1] / view.size[0]);
    fill(this.legend, view.control ? [] : view.legend, legend);
    const loaded = new Promise((resolve) => this.plot.addEventListener("load", resolve, { capture: true, once: true }));
    await this.draw();
    await Promise.race([loaded, pause(LOADED_BY)]);
    if (before) URL.revokeObjectURL(before.src);
  }

  async draw() {
    if (!this.view) return;
    const { size, image } = this.view;
    const [top, left, extent] = this.player.window;
    const range = (from, side) => [from * side - 0.5, (from + extent) * side - 0.5];
    const [x, y] = [range(left, size[1]), range(top, size[0])];
    const { clientWidth: width, clientHeight: height } = this.field;
    if (!width) return;
    const shapes = width / (x[1] - x[0]) >= GRID_FROM ? [this.grid(x, y)] : [];
    const chosen = this.player.chosen;
    if (chosen?.side === this.side) {
      const [[row, column], half] = [chosen.cell, Math.max(0.5, (4 * (x[1] - x[0])) / width)];
      const box = { type: "rect", x0: column - half, x1: column + half, y0: row - half, y1: row + half };
      shapes.push({ ...box, line: { color: "#000", width: 4 } }, { ...box, line: { color: "#fff", width: 2 } });
    }
    const place = { xref: "x", yref: "y", x: image.left - 0.5, y: image.top - 0.5, sizing: "stretch", layer: "below" };
    const [sizex, sizey] = [this.picture.width * image.stride, this.picture.height * image.stride];
    const layout = {
      width: Math.max(width, 10),
      height: Math.max(height, 10),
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

  cellAt(event) {
    const window = this.player.window;
    return this.shareAt(event).map((share, axis) => {
      const side = this.view.size[axis];
      return clamp(Math.floor((window[axis] + clamp(share, 0, 0.9999) * window[2]) * side), 0, side - 1);
    });
  }

  zoom(factor, about = [0.5, 0.5]) {
    const before = this.player.window;
    const extent = clamp(before[2] * factor, Math.min(1, 6 / Math.max(...this.view.size)), 1);
    this.pan(
      before,
      about.map((share) => share * (before[2] - extent)),
      extent,
    );
  }

  pan(from, shift, extent) {
    this.player.look([...shift.map((by, axis) => clamp(from[axis] + by, 0, 1 - extent)), extent]);
  }

  /** With a brush, a drag paints. Without, it pans, and a click chooses a cell. */
  press(down) {
    if (down.button !== 0 || !this.view) return;
    const { field, player } = this;
    const [start, window, paint] = [this.shareAt(down), player.window, down.shiftKey ? null : player.tools.beginStroke()];
    let [last, dragged] = [this.cellAt(down), false];
    paint?.([last]);
    field.setPointerCapture(down.pointerId);
    field.onpointermove = (event) => {
      dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_FROM;
      if (paint) paint(line(last, (last = this.cellAt(event))));
      else if (dragged)
        this.pan(
          window,
          this.shareAt(event).map((at, axis) => (start[axis] - at) * window[2]),
          window[2],
        );
    };
    field.onpointerup = field.onpointercancel = (event) => {
      field.onpointermove = field.onpointerup = field.onpointercancel = null;
      if (!paint && !dragged && event.type === "pointerup") player.inspect(this.side, last);
    };
  }
}
