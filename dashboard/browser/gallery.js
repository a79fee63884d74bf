// The front page: every study's figure, by theme.

import { addressOf, addressWriter, readAddress } from "./address.js";
import { Problem, element, heading, link } from "./dom.js";
import { ask, coalesced, component } from "./server.js";

const ABOUT =
  "gridkin simulates evolution on lattices and networks: games such as the Prisoner's Dilemma, and Life with genomes. " +
  "Each figure is computed from seeded runs, and its claims are tested. Open one to replay the runs behind it.";

function card({ study, name, title, verdicts }, signal) {
  const picture = element("div.thumbnail");
  ask("page/thumbnail", { study }, { signal }).then(({ blob }) => {
    if (!blob) return;
    const image = element("img", { src: URL.createObjectURL(blob), alt: "" });
    image.onload = () => URL.revokeObjectURL(image.src);
    picture.append(image);
  });
  const badges = Object.entries(verdicts).map(([verdict, count]) => {
    const badge = element("span.badge", {}, `${verdict}: ${count}`);
    badge.dataset.verdict = verdict;
    return badge;
  });
  const words = [element("strong", {}, title), element("small", {}, name), element("span.badges", {}, ...badges)];
  return element("a.link.card", { href: addressOf("figures", { study }) }, picture, ...words);
}

function noStudies() {
  const advice = "Run make, or gridkin reproduce, for the published figures, and then reload this page.";
  const lab = link("lab", "Open the lab");
  lab.classList.add("gk-primary");
  return element(
    "section.empty",
    {},
    element("h2.section", {}, "No studies here yet"),
    element("p", {}, "The lab needs none: paint a few cells there, and watch them evolve."),
    element("p.bar", {}, lab, link("runs", "See the runs in this folder")),
    element("p.hint", {}, advice),
  );
}

function start(root, signal) {
  const address = readAddress();
  if (address.study && location.pathname.endsWith("/figures")) return; // Streamlit is about to show that study
  const [writeAddress, cards, themes] = [addressWriter(signal), new Map(), element("div.themes")];
  const search = element("input.search", { type: "search", ariaLabel: "Search", value: address.search ?? "" });
  search.placeholder = "Search titles, authors and claims";
  const cardOf = (study) => cards.get(study.study) ?? cards.set(study.study, card(study, signal)).get(study.study);
  const section = ([theme, studies]) =>
    element("section", {}, element("h2.section", {}, theme), element("div.cards", {}, ...studies.map(cardOf)));
  const find = coalesced(async () => {
    const { total, themes: found, refusal } = await ask("page/gallery", { search: search.value });
    search.hidden = !total;
    if (refusal) themes.replaceChildren(new Problem(refusal).node);
    else if (!total) themes.replaceChildren(noStudies());
    else
      themes.replaceChildren(...(found.length ? found.map(section) : [element("p", {}, "No figure has these words.")]));
  });
  search.oninput = () => {
    writeAddress({ search: search.value });
    find();
  };
  root.append(element("div.top", {}, heading("gridkin", ABOUT), search), themes);
  find();
}

export default component(start);
