// Talking to gridkin.dashboard.server.

import { element } from "./dom.js";

const load = (tag, properties) =>
  new Promise((onload, onerror) => document.head.append(element(tag, { ...properties, onload, onerror })));
const here = (path) => new URL(path, import.meta.url).href;

await Promise.all([
  load("script", { src: here("../plotly.js") }),
  ...["player", "inspector", "panels"].map((name) => load("link", { rel: "stylesheet", href: here(`${name}.css`) })),
]);
export const Plotly = window.Plotly;

/** Never throws: a failure comes back as a refusal. */
export async function ask(path, question) {
  try {
    const response = await fetch(here(`../${path}`), { method: "POST", body: JSON.stringify(question) });
    return response.ok ? await response.json() : { refusal: `the dashboard failed with error ${response.status}` };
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
 * The default export of a Streamlit component. Streamlit calls it again whenever its data changes, and
 * the instance is kept while `identify(data)` stays the same.
 */
export function component(Class, identify) {
  const mounted = new WeakMap();
  return ({ parentElement, data, setTriggerValue }) => {
    let kept = mounted.get(parentElement);
    if (kept?.identity === identify(data)) {
      kept.instance.update?.(data);
    } else {
      kept?.close();
      const root = element("div.root");
      parentElement.append(root);
      const instance = new Class(root, data, (event) => kept.send("event", event));
      const close = () => {
        mounted.delete(parentElement);
        instance.close?.();
        root.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));
        root.remove();
      };
      mounted.set(parentElement, (kept = { identity: identify(data), instance, close }));
    }
    kept.send = setTriggerValue;
    return kept.close;
  };
}
