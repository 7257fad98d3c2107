// The drafts so far, for undo and redo. The tab's own storage holds them through a reload or a visit elsewhere.

import { fresh } from "./draft.js";

const KEY = "idiomsmith.work";
const FORMAT = 1;
const SHARED = ["text", "file", "run", "rejected"]; // many drafts have the same, so each is stored once

class Work extends EventTarget {
  drafts = [fresh("")];
  at = 0;
  verb = "simplify"; // the chosen tab
  editing = false; // whether the text box was asked for, although this tab has a review

  get draft() {
    return this.drafts[this.at];
  }

  get reviewing() {
    return this.draft.run?.verb === this.verb && !this.editing;
  }

  get canUndo() {
    return this.at > 0;
  }

  get canRedo() {
    return this.at < this.drafts.length - 1;
  }

  update(changes = {}) {
    Object.assign(this, changes);
    this.dispatchEvent(new Event("change"));
  }

  // A step that undo takes back.
  push(draft) {
    if (draft !== this.draft) this.#put(this.at + 1, draft);
  }

  // For typing and running: only a review is worth a step of its own.
  advance(draft) {
    this.#put(this.draft.run ? this.at + 1 : this.at, draft);
  }

  travel(steps) {
    const draft = this.drafts[this.at + steps];
    if (draft) this.update({ at: this.at + steps, verb: draft.run?.verb ?? this.verb, editing: false });
  }

  #put(at, draft) {
    this.update({ drafts: [...this.drafts.slice(0, at), draft], at, editing: false });
  }
}

export const work = new Work();

function store() {
  const values = new Map();
  const numberOf = (value) => values.get(value) ?? values.set(value, values.size).get(value);
  const drafts = work.drafts.map((draft) => withShared(draft, numberOf));
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ ...work, format: FORMAT, drafts, values: [...values.keys()] }));
    return true;
  } catch {
    return false; // the storage is full, or turned off
  }
}

function restore() {
  try {
    const { format, values, drafts, ...view } = JSON.parse(sessionStorage.getItem(KEY));
    if (format === FORMAT) Object.assign(work, view, { drafts: drafts.map((it) => withShared(it, (at) => values[at])) });
  } catch {
    // Nothing was stored.
  }
}

const withShared = (draft, change) => ({ ...draft, ...Object.fromEntries(SHARED.map((name) => [name, change(draft[name])])) });

restore();
let storing;
work.addEventListener("change", () => {
  clearTimeout(storing);
  storing = setTimeout(store, 300);
});
document.addEventListener("visibilitychange", store); // a phone may drop a hidden tab with no other notice
addEventListener("beforeunload", (event) => store() || !work.draft.text || event.preventDefault());
