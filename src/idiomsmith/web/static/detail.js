// The card for the selected phrase.

import { byId, element, senseView } from "./shared.js";

const STATES = { accepted: "accepted", rejected: "rejected", literal: "literal here" };
let shown = null;

export function showDetail(spot, position, rewriting) {
  byId("detail").hidden = !spot;
  if (!spot) return;
  byId("position").textContent = [position, STATES[spot.state]].filter(Boolean).join(" · ");
  byId("meaning").replaceChildren(...meaning(spot, rewriting));
  byId("choice").hidden = !spot.rewrites.length;
  if (spot !== shown) byId("rewrites").replaceChildren(...spot.rewrites.map(option));
  shown = spot;
  const checked = spot.state === "rejected" ? null : spot.choice;
  byId("rewrites").querySelectorAll("input").forEach((input, at) => (input.checked = at === checked));
}

function meaning(spot, rewriting) {
  const offered = spot.rewrites[spot.choice];
  const { idiom, senses } = spot.original.idiom || !offered ? spot.original : offered;
  const note = (text) => element("p", { className: "note" }, text);
  return [
    element("h2", {}, idiom ?? `${spot.original.phrase} → ${offered.phrase}`),
    spot.literal && note("These words seem to be meant literally here. As an idiom, they mean:"),
    ...senses.map((sense) => senseView(sense, !offered)),
    rewriting && !offered && note("No rewrite fits this sentence well enough, so it stays as it is."),
  ].filter(Boolean);
}

function option({ phrase }, at) {
  const input = element("input", { type: "radio", name: "rewrite", value: at });
  return element("label", {}, input, phrase, element("kbd", { ariaHidden: "true" }, String(at + 1)));
}
