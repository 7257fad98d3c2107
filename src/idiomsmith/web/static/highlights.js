// The text of one run, with a highlight for each spot. Spots are put in as they arrive, and the rest is left in place.

import { stateOf, wordingOf } from "./draft.js";
import { element } from "./shared.js";

const DESCRIPTIONS = { accepted: "accepted", rejected: "rejected", literal: "literal", unfit: "nothing fits here" };

export class Highlights {
  #views = new Map(); // spot -> its nodes, and the text that follows it
  #first;
  #container;
  #pick;

  constructor(container, { text, run }, pick) {
    [this.run, this.#container, this.#pick, this.#first] = [run, container, pick, new Text(text)];
    container.replaceChildren(this.#first);
    container.scrollTop = 0;
  }

  show(draft) {
    for (const spot of this.run.spots) {
      const { lead, mark, tail } = this.#views.get(spot) ?? this.#add(spot, draft.text);
      const [wording, state] = [wordingOf(draft, spot), stateOf(draft, spot)];
      if (mark.wording !== wording) [lead.data, mark.textContent, tail.data] = [wording.lead, wording.phrase, wording.tail];
      mark.wording = wording;
      mark.className = state === "kept" && this.run.verb === "explain" ? "" : state;
      mark.ariaDescription = DESCRIPTIONS[state] ?? null;
    }
    this.#container.tabIndex = this.run.spots.length ? -1 : 0; // so that the keyboard can always scroll it
  }

  // One highlight is in the tab order, and the arrow keys reach the others.
  setCurrent(current, isOpen) {
    for (const [spot, { mark }] of this.#views) {
      mark.tabIndex = spot === current ? 0 : -1;
      mark.ariaCurrent = spot === current && isOpen ? "true" : null;
    }
  }

  reveal(spot, focus) {
    const { mark } = this.#views.get(spot);
    if (focus) mark.focus({ preventScroll: true });
    mark.scrollIntoView({ block: "nearest" });
  }

  #add(spot, text) {
    const earlier = [...this.#views.keys()].filter((other) => other.start < spot.start);
    const previous = earlier.reduce((last, other) => (last?.start > other.start ? last : other), null);
    const gap = previous ? this.#views.get(previous).rest : this.#first;
    const gapStart = previous?.end ?? 0;
    const rest = new Text(text.slice(spot.end, gapStart + gap.length));
    const view = { lead: new Text(), mark: this.#mark(spot), tail: new Text(), rest };
    gap.data = text.slice(gapStart, spot.start);
    gap.after(...Object.values(view));
    this.#views.set(spot, view);
    return view;
  }

  #mark(spot) {
    const mark = element("mark", { role: "button" });
    mark.addEventListener("click", () => this.#pick(spot, false));
    mark.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.#pick(spot, true);
    });
    return mark;
  }
}
