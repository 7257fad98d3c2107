// The card for the selected phrase.

import { choiceOf, stateOf } from "./draft.js";
import { byId, element, senseView } from "./shared.js";

const STATES = { accepted: "accepted", rejected: "rejected", literal: "literal here" };
let shown = {};

export function showDetail(spot, draft, position) {
  byId("detail").hidden = !spot;
  if (spot) fill(spot, draft, position);
  // On a phone the card lies over the text, which must scroll clear of it.
  document.documentElement.style.setProperty("--card-height", `${byId("detail").offsetHeight}px`);
}

function fill(spot, draft, position) {
  const [state, choice] = [stateOf(draft, spot), choiceOf(draft, spot)];
  byId("position").textContent = [position, STATES[state]].filter(Boolean).join(" · ");
  byId("choice").hidden = !spot.rewrites.length;
  if (spot !== shown.spot) byId("rewrites").replaceChildren(...spot.rewrites.map(option));
  if (spot !== shown.spot || choice !== shown.choice) {
    byId("meaning").replaceChildren(...meaning(spot, spot.rewrites[choice], draft.run.verb).filter(Boolean));
    byId("meaning").scrollTop = 0;
  }
  shown = { spot, choice };
  byId("rewrites").querySelectorAll("input").forEach((input, at) => (input.checked = at === choice && state !== "rejected"));
}

function meaning({ original, literal }, offered, verb) {
  const note = (text) => element("p", { className: "note" }, text);
  if (!original.idiom && !offered) {
    return [element("h2", {}, original.label), note("Nothing fits here. Try marking other words, or rewording the sentence.")];
  }
  const { idiom, senses } = original.idiom ? original : offered;
  return [
    element("h2", {}, idiom ?? `${original.label} → ${offered.label}`),
    literal && note("These words seem to be meant literally here. As an idiom, they mean:"),
    ...senses.map((sense) => senseView(sense, !offered)),
    verb !== "explain" && !offered && note("No rewrite fits this sentence well enough, so it stays as it is."),
  ];
}

function option({ label }, at) {
  const input = element("input", { type: "radio", name: "rewrite", value: at });
  return element("label", {}, input, label, element("kbd", { ariaHidden: "true" }, String(at + 1)));
}
