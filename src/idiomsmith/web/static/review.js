// The review: selecting a highlight, and everything that can be done to it.

import { showDetail } from "./detail.js";
import { choiceOf, decided, inOrder, settled, stateOf } from "./draft.js";
import { Highlights } from "./highlights.js";
import { byId, copy, counted, element } from "./shared.js";
import { work } from "./work.js";

const DOUBLE_CLICK = { milliseconds: 500, pixels: 40 };
let highlights = null;
let current = null; // the spot in the tab order
let isOpen = false; // whether its card shows
let lastDecision = null; // the click that made it

const spots = () => inOrder(work.draft.run.spots);
const having = (state) => spots().filter((spot) => stateOf(work.draft, spot) === state);

export function showReview(mode) {
  const { draft, reviewing } = work;
  byId("review").hidden = !reviewing;
  if (!reviewing) return showDetail(null);
  const isNew = highlights?.run !== draft.run;
  if (isNew) [highlights, current] = [new Highlights(byId("result"), draft, pick), null];
  highlights.show(draft);
  showSummary(mode);
  // The focus follows the results, unless the person has moved on to something else.
  const mayFocus = !document.activeElement.closest("#lexicon, #study, #modes, #progress, .toolbar:not(#editor *)");
  if (!current && spots().length) select(having("open")[0] ?? spots()[0], mayFocus);
  else if (isNew && mayFocus) byId("status").focus();
  showCard();
}

function showSummary(mode) {
  const { run, file } = work.draft;
  const hasOffers = run.spots.some((spot) => spot.rewrites.length);
  byId("status").textContent = run.spots.length ? counts() : run.done < run.total ? "Nothing found so far." : mode.none;
  byId("near").hidden = !run.suggestions.length;
  byId("near").replaceChildren(
    ...run.suggestions.map(({ idiom, definition }) => element("li", {}, "Did you mean ", element("b", {}, idiom), ` (${definition})?`)),
  );
  byId("caution").textContent = run.verb === "explain" ? "A model chose these meanings, and it can be wrong." : "Offers can be wrong, so read each one.";
  byId("caution").hidden = !run.spots.length;
  byId("accept-all").hidden = !hasOffers;
  byId("accept-all").ariaDisabled = String(!having("open").length);
  byId("undo").hidden = !hasOffers && !work.canUndo;
  byId("undo").ariaDisabled = String(!work.canUndo);
  byId("redo").hidden = byId("undo").hidden && !work.canRedo;
  byId("redo").ariaDisabled = String(!work.canRedo);
  byId("save").hidden = !file;
  byId("save").title = file?.name ?? "";
}

function counts() {
  const { verb } = work.draft.run;
  const labels =
    verb === "explain"
      ? { literal: "meant literally" }
      : { open: "to review", accepted: "accepted", rejected: "rejected", kept: "with no rewrite", unfit: "where nothing fits" };
  const parts = Object.entries(labels).map(([state, label]) => having(state).length && `${having(state).length} ${label}`);
  const noun = ["simplify", "explain"].includes(verb) ? "idiom" : "place";
  return [counted(spots().length, noun), ...parts].filter(Boolean).join(" · ");
}

function showCard() {
  highlights.setCurrent(current, isOpen);
  showDetail(isOpen ? current : null, work.draft, `${spots().indexOf(current) + 1} of ${spots().length}`);
}

function select(spot, focus = true) {
  [current, isOpen] = [spot, true];
  showCard();
  highlights.reveal(spot, focus);
}

function pick(spot, byKey) {
  select(spot);
  if (byKey) byId(spot.rewrites.length ? "accept" : "next").focus();
}

function close(focus = true) {
  if (!work.reviewing || !current || !isOpen) return;
  isOpen = false;
  showCard();
  if (focus) highlights.reveal(current, true);
}

function move(step, focus) {
  if (current) select(spots().at((spots().indexOf(current) + step) % spots().length), focus);
}

function choose(choice) {
  if (current && isOpen) work.push(decided(work.draft, [current], choice));
}

function decide(accepts, event) {
  if (!isOpen || !current?.rewrites.length) return;
  lastDecision = event?.detail ? event : null;
  choose(accepts ? choiceOf(work.draft, current) : null);
  const open = having("open");
  select(open.find((spot) => spot.start > current.start) ?? open[0] ?? current, !document.activeElement.closest(".decide"));
}

function travel(steps) {
  const before = work.draft;
  work.travel(steps);
  if (!work.reviewing || work.draft.run !== before.run) return;
  const changed = spots().find(({ id }) => (before.decisions[id] ?? " ") !== (work.draft.decisions[id] ?? " "));
  if (changed) select(changed, !document.activeElement.closest(".toolbar"));
}

async function copyResult() {
  byId("copy").textContent = (await copy(settled(work.draft).text)) ? "Copied" : "Select the text to copy it";
  setTimeout(() => (byId("copy").textContent = "Copy result"), 2000);
}

const BUTTONS = {
  accept: (event) => decide(true, event),
  reject: (event) => decide(false, event),
  "accept-all": () => work.push(decided(work.draft, having("open"), 0)),
  previous: () => move(-1, false),
  next: () => move(1, false),
  close: () => close(),
  copy: copyResult,
  undo: () => travel(-1),
  redo: () => travel(1),
};
const KEYS = { a: BUTTONS.accept, r: BUTTONS.reject, u: BUTTONS.undo, y: BUTTONS.redo, c: copyResult, escape: close };
const ARROWS = { arrowleft: () => move(-1), arrowright: () => move(1) };

function shortcut(event) {
  const key = event.key.toLowerCase();
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? BUTTONS.redo : BUTTONS.undo, y: BUTTONS.redo }[key];
  const decides = key === "a" || key === "r" || (key === "enter" && event.target.closest(".decide"));
  if (decides && event.repeat) return () => {}; // a key that is held down decides once
  if (/^[1-9]$/.test(key)) return () => choose(key - 1);
  return KEYS[key] ?? (event.target.type === "radio" ? null : ARROWS[key]);
}

// After a decision the next card stands under the pointer, and the second half of a double click must not decide it.
function swallowEcho(event) {
  if (!lastDecision || !event.detail) return;
  const distance = Math.hypot(event.clientX - lastDecision.clientX, event.clientY - lastDecision.clientY);
  if (event.timeStamp - lastDecision.timeStamp > DOUBLE_CLICK.milliseconds || distance > DOUBLE_CLICK.pixels) return;
  event.preventDefault();
  event.stopPropagation();
}

for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
for (const type of ["mousedown", "click"]) document.addEventListener(type, swallowEcho, { capture: true });
byId("rewrites").addEventListener("click", ({ target }) => target.type === "radio" && choose(Number(target.value)));
byId("query").addEventListener("input", () => close(false)); // makes room for the entries
document.addEventListener("keydown", (event) => {
  const action = work.reviewing && !event.target.closest("#lexicon, #modes, #editor") && shortcut(event);
  if (!action) return;
  event.preventDefault();
  action();
});
