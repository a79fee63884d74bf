// Building blocks. Strings become text nodes, so nothing from a file is ever read as HTML.

/** `element("p.note", {title}, "text", child)` */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes.map((name) => `gk-${name}`));
  node.append(...children.filter(Boolean));
  return node;
}

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  back: "M15.4 7.4 14 6l-6 6 6 6 1.4-1.4-4.6-4.6z",
  forward: "M8.6 7.4 10 6l6 6-6 6-1.4-1.4 4.6-4.6z",
  rewind: "M6 6h2v12H6zm3.5 6 8.5 6V6z",
  plus: "M11 5h2v6h6v2h-6v6h-2v-6H5v-2h6z",
  minus: "M5 11h14v2H5z",
  fit: "M5 5h5v2H7v3H5zm9 0h5v5h-2V7h-3zM5 14h2v3h3v2H5zm12 0h2v5h-5v-2h3z",
  save: "M11 4h2v8.2l3.2-3.2 1.4 1.4L12 16l-5.6-5.6L7.8 9l3.2 3.2zM5 18h14v2H5z",
  inspect: "M6 3v16l4.2-3.8 2.6 5.8 2.3-1-2.6-5.7H18z",
};

export function icon(name) {
  const node = element("span.icon");
  node.style.maskImage = `url("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'><path d='${ICONS[name]}'/></svg>")`;
  return node;
}

/** With no `content` but an icon, `name` is what a screen reader says. */
export function button(name, onclick, ...content) {
  return element("button.button", { type: "button", title: name, ariaLabel: name, onclick }, ...content);
}

// What the mouse has pressed does not keep the focus, or Space would press it again instead of playing.
let usesPointer = false;
document.addEventListener("pointerdown", () => (usesPointer = true), { capture: true });
document.addEventListener("keydown", () => (usesPointer = false), { capture: true });
for (const [type, selector] of Object.entries({ click: ":is(button, summary, a)", change: "select" }))
  document.addEventListener(type, (event) => usesPointer && event.target.closest?.(`.gk-root ${selector}`)?.blur());

export const link = (href, text) => element("a.link.button", { href }, text);

export const heading = (title, about) =>
  element("header.heading", {}, element("h1", {}, title), about && element("p", {}, about));

/** A button that unfolds a box. Opening one closes the others, and so does Escape. */
export function menu(label, ...content) {
  const node = element("details.menu", { name: "menu" }, element("summary.button", {}, label));
  node.append(element("div.box", {}, ...content));
  return node;
}
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector(".gk-menu[open]")?.removeAttribute("open");
});

/** The place for a message about something that was refused. */
export class Problem {
  constructor(text) {
    this.node = element("p.refusal", { role: "alert" });
    this.show(text);
  }

  show(text) {
    Object.assign(this.node, { textContent: text ?? "", hidden: !text });
  }
}

/** It shows a value, except while the user is typing another. That is entered by Enter, by leaving, or by `enter`. */
export class TextField {
  constructor(onEnter, properties) {
    this.onEnter = onEnter;
    this.node = element("input", { type: "text", spellcheck: false, autocomplete: "off", ...properties });
    this.node.oninput = () => (this.isTyping = true);
    this.node.onblur = () => this.enter();
    this.node.onkeydown = ({ key }) => {
      if (key === "Enter") this.enter();
      if (key === "Escape") [this.isTyping, this.node.value] = [false, this.value ?? ""];
    };
  }

  enter() {
    if (!this.isTyping) return;
    this.isTyping = false;
    this.onEnter(this.node.value);
  }

  show(value) {
    this.value = value;
    if (!this.isTyping && this.node.value !== value) this.node.value = value;
  }
}

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function swatch(colour, shape = "square") {
  const node = element(`span.swatch.${shape}`);
  if (colour !== "#010101") node.style.color = colour; // that one is ink: see plotly_panels.py
  return node;
}

export function legend(entries, onPick) {
  return entries.map(({ label, colour, shape, pick }) =>
    pick && onPick
      ? element("button.key", { title: "Pick out this genome", onclick: () => onPick(label) }, swatch(colour), label)
      : element("span.key", {}, swatch(colour, shape), label),
  );
}

const lastShown = new WeakMap();

/** Rebuilds a node's children only if `data` has changed, so that focus and open menus survive playback. */
export function fill(node, data, build) {
  const text = JSON.stringify(data);
  if (lastShown.get(node) !== text) node.replaceChildren(...build(data));
  lastShown.set(node, text);
}

export const counted = (number) => number.toLocaleString("en");
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
