// The text with its highlights, and everything that can be done to them.

import { showDetail } from "./detail.js";
import { Draft } from "./draft.js";
import { byId, copy, counted, element } from "./shared.js";

let draft = null;
let selected = null;
let mode = null;
const views = new Map(); // spot -> its article and its highlight

export function openReview(pieces, chosenMode) {
  [draft, mode, selected] = [new Draft(pieces), chosenMode, null];
  views.clear();
  const content = new DocumentFragment();
  for (const piece of pieces) content.append(...(typeof piece === "string" ? [piece] : spotView(piece)));
  byId("result").replaceChildren(content);
  byId("result").scrollTop = 0;
  byId("review").hidden = false;
  byId("accept-all").hidden = byId("undo").hidden = !draft.having("open").length;
  refresh(draft.spots);
  if (draft.spots.length) select(draft.having("open")[0] ?? draft.spots[0]);
  else byId("status").focus();
}

// Returns the rewritten text, if any rewrite was accepted.
export function closeReview() {
  const text = draft?.having("accepted").length ? draft.text : null;
  draft = selected = null;
  byId("review").hidden = byId("detail").hidden = true;
  return text;
}

function spotView(spot) {
  const mark = element("mark", { role: "button" });
  mark.addEventListener("click", () => select(spot));
  mark.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    select(spot);
    byId(spot.rewrites.length ? "accept" : "next").focus();
  });
  views.set(spot, [new Text(), mark]);
  return views.get(spot);
}

function refresh(changed) {
  for (const spot of changed) {
    const [lead, mark] = views.get(spot);
    const wording = draft.wording(spot);
    lead.data = wording.lead;
    mark.textContent = wording.phrase;
    mark.className = mode.rewriting || spot.literal ? spot.state : "";
    mark.ariaDescription = spot.state === "open" ? null : mark.className;
  }
  byId("status").textContent = summary();
  byId("undo").ariaDisabled = String(!draft.canUndo);
  byId("accept-all").ariaDisabled = String(!draft.having("open").length);
  showDetail(selected, `${draft.spots.indexOf(selected) + 1} of ${draft.spots.length}`, mode.rewriting);
}

function summary() {
  if (!draft.spots.length) return mode.none;
  const count = (state, label) => draft.having(state).length && `${draft.having(state).length} ${label}`;
  const parts = mode.rewriting
    ? [count("open", "to review"), count("accepted", "accepted"), count("rejected", "rejected"), count("kept", "with no rewrite")]
    : [count("literal", "meant literally")];
  const noun = ["simplify", "explain"].includes(mode.verb) ? "idiom" : "suggestion";
  return [counted(draft.spots.length, noun), ...parts].filter(Boolean).join(" · ");
}

// One highlight is in the tab order, and the arrow keys reach the others.
function select(spot, focus = true) {
  selected = spot;
  for (const [other, [, mark]] of views) {
    mark.tabIndex = other === spot ? 0 : -1;
    mark.ariaCurrent = other === spot ? "true" : null;
  }
  refresh([]);
  const [, mark] = views.get(spot);
  if (focus) mark.focus({ preventScroll: true });
  mark.scrollIntoView({ block: "nearest" });
}

function move(step, focus) {
  const { spots } = draft;
  const from = spots.findIndex((spot) => views.get(spot)[1].tabIndex === 0);
  if (spots.length) select(spots.at((from + step) % spots.length), focus);
}

function decide(state) {
  if (!selected?.rewrites.length) return;
  refresh(draft.decide([selected], state));
  const at = draft.spots.indexOf(selected);
  const open = [...draft.spots.slice(at), ...draft.spots].find((spot) => spot.state === "open");
  select(open ?? selected, !document.activeElement.closest(".decide"));
}

function choose(choice) {
  if (selected) refresh(draft.decide([selected], "accepted", choice));
}

function undo() {
  const changed = draft.undo();
  refresh(changed);
  if (changed.length) select(changed[0], document.activeElement !== byId("undo"));
}

function deselect(focus = true) {
  if (!selected) return;
  const [, mark] = views.get(selected);
  selected = mark.ariaCurrent = null;
  refresh([]);
  if (focus) mark.focus();
}

async function copyResult() {
  byId("copy").textContent = (await copy(draft.text)) ? "Copied" : "Select the text to copy it";
  setTimeout(() => (byId("copy").textContent = "Copy result"), 2000);
}

const BUTTONS = {
  accept: () => decide("accepted"),
  reject: () => decide("rejected"),
  "accept-all": () => refresh(draft.decide(draft.having("open"), "accepted")),
  previous: () => move(-1, false),
  next: () => move(1, false),
  close: () => deselect(),
  copy: copyResult,
  undo,
};
const KEYS = { a: BUTTONS.accept, r: BUTTONS.reject, u: undo, c: copyResult, escape: deselect };
const ARROWS = { arrowleft: () => move(-1), arrowright: () => move(1) };

function shortcut(event) {
  const key = event.key.toLowerCase();
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return key === "z" && !event.shiftKey ? undo : null;
  if (/^[1-9]$/.test(key)) return () => choose(key - 1);
  return KEYS[key] ?? (event.target.type === "radio" ? null : ARROWS[key]);
}

for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
byId("rewrites").addEventListener("click", ({ target }) => target.type === "radio" && choose(Number(target.value)));
byId("query").addEventListener("input", () => deselect(false)); // makes room for the entries
document.addEventListener("keydown", (event) => {
  const action = draft && !event.target.closest("#lexicon, #modes") && shortcut(event);
  if (!action) return;
  event.preventDefault();
  action();
});
