// Saving the lattices on show as a picture, and a range of generations as a movie.

import { Problem, button, element, menu, saveFile } from "./dom.js";

const FORMATS = { ".gif": "GIF", ".mp4": "MP4", ".html": "HTML page" };
const USUAL_FRAMES = 300;
const FASTEST = 30; // frames a second

export function savingMenu(player) {
  const problem = new Problem();
  const fields = Object.fromEntries(
    ["from", "to", "stride"].map((name) => [name, element("input.number", { ariaLabel: `Movie ${name}` })]),
  );
  const format = element("select", { ariaLabel: "Movie format" });
  format.append(...Object.entries(FORMATS).map(([suffix, name]) => new Option(name, suffix)));

  async function save(control, question, details, suffix) {
    const [label, name] = [
      control.textContent,
      player.identity.run?.split(/[/:]/).at(-1).replace(/\.nc$/, "") ?? "lab",
    ];
    [control.disabled, control.textContent] = [true, "Saving…"];
    await player.inOrder(() => {});
    const { blob, refusal } = await player.ask(question, { generation: player.present, ...details });
    [control.disabled, control.textContent] = [false, label];
    problem.show(refusal);
    if (blob) saveFile(blob, name + suffix());
  }
  const picture = button(
    "Save a picture",
    () => save(picture, "picture", {}, () => `-${player.present}.png`),
    "Save a picture",
  );
  const movie = button("Save a movie", null, "Save a movie");
  movie.onclick = () => {
    const typed = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field.value]));
    const [suffix, speed] = [format.value, Math.min(FASTEST, Number(player.transport.speed.value))];
    save(movie, "movie", { typed, suffix, speed }, () => suffix);
  };

  const node = menu(
    "Save",
    element("p.hint", {}, "Both have the lattices as you see them. Each plot has its own button to save it."),
    picture,
    element("div.bar", {}, ...Object.entries(fields).map(([name, field]) => element("label", {}, name, field))),
    element("div.bar", {}, format, movie),
    problem.node,
  );
  node.firstChild.addEventListener("click", () => {
    const last = player.frame?.last ?? 0;
    [fields.from.value, fields.to.value, fields.stride.value] = [0, last, Math.ceil(last / USUAL_FRAMES) || 1];
  });
  return node;
}
