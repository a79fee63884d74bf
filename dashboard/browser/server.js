// Talking to gridkin.dashboard.server, and living inside a Streamlit page.

import { element } from "./dom.js";

const load = (tag, properties) =>
  new Promise((onload, onerror) => document.head.append(element(tag, { ...properties, onload, onerror })));
const here = (path) => new URL(path, import.meta.url).href;

const STYLES = ["player", "lattice", "inspector", "panels", "form", "gallery"];
await Promise.all(STYLES.map((name) => load("link", { rel: "stylesheet", href: here(`${name}.css`) })));

let plotly;
/** It is large, and the front page does without it. */
export const loadPlotly = () => (plotly ??= load("script", { src: here("../plotly.js") }));

/** A file comes back as `{blob}`. It never throws: a failure comes back as a refusal. */
export async function ask(path, question, options = {}) {
  try {
    const response = await fetch(here(`../${path}`), { method: "POST", body: JSON.stringify(question), ...options });
    if (response.status === 403) return { refusal: "the dashboard was restarted; open the new link that it printed" };
    if (!response.ok) return { refusal: `the dashboard failed with error ${response.status}` };
    const isFile = response.headers.get("Content-Type") === "application/octet-stream";
    return isFile ? { blob: await response.blob() } : await response.json();
  } catch {
    return { refusal: "the dashboard does not answer; has it been stopped?" };
  }
}

/** A function that runs `work`, never twice at once. Calls made meanwhile are served by one more run. */
export function coalesced(work) {
  let running = null;
  let again = false;
  async function run() {
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    again = true;
    return (running ??= Promise.resolve().then(run));
  };
}

/**
 * The default export of a Streamlit component. It calls `start(root, signal, data)`, and again whenever the data
 * changes or the browser goes Back or Forward on this page. `signal` says when that root is taken away.
 */
export function component(start) {
  const mounted = new WeakMap();
  function open(parent, data) {
    const [root, closing, page] = [parent.appendChild(element("div.root")), new AbortController(), location.pathname];
    const close = () => {
      mounted.delete(parent);
      closing.abort();
      root.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));
      root.remove();
    };
    const follow = () => {
      close();
      if (location.pathname === page) open(parent, data);
    };
    addEventListener("popstate", follow, { signal: closing.signal });
    mounted.set(parent, { identity: JSON.stringify(data), close });
    start(root, closing.signal, data);
  }
  return ({ parentElement, data }) => {
    if (mounted.get(parentElement)?.identity !== JSON.stringify(data)) {
      mounted.get(parentElement)?.close();
      open(parentElement, data);
    }
    return () => mounted.get(parentElement)?.close();
  };
}
