// The look-up, which answers as one types.

import { byId, counted, element, post, senseView } from "./shared.js";

const FIRST = 3; // entries of each group, so that no group hides the next
let pending = null;

// Closed, an entry is its idiom and a line of meanings.
function entryView({ idiom, senses }, open) {
  const gist = element("span", { className: "note" }, senses.map((sense) => sense.definition).join("; "));
  const summary = element("summary", {}, element("h4", {}, idiom), gist);
  return element("li", {}, element("details", { open }, summary, ...senses.map((sense) => senseView(sense, true))));
}

function groupView({ title, entries }, _, groups) {
  const opensFirst = groups.length === 1;
  const list = element("ul", {}, ...entries.slice(0, FIRST).map((entry, at) => entryView(entry, opensFirst && !at)));
  const rest = entries.slice(FIRST);
  const more = rest.length && element("button", { onclick: showRest }, `Show ${rest.length} more`);
  function showRest() {
    list.append(...rest.map((entry) => entryView(entry, false)));
    more.remove();
    list.children[FIRST].querySelector("summary").focus();
  }
  return element("section", {}, element("h3", { className: "caption" }, title), list, more);
}

function show(groups, heading) {
  byId("found").textContent = heading;
  byId("starters").hidden = Boolean(heading);
  byId("entries").replaceChildren(...groups.map(groupView));
  byId("entries").hidden = !groups.length;
  byId("entries").scrollTop = 0;
}

async function search(text, signal) {
  if (!text) return show([], "");
  const groups = await post("page/lookup", { text }, signal);
  const sizes = groups.map(({ title, entries }) => `${counted(entries.length, "idiom")} ${title.toLowerCase()}`);
  show(groups, sizes.join(" · ") || "No idiom has these words or this meaning.");
}

byId("query").addEventListener("input", ({ target }) => {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  const failed = (error) => signal.aborted || show([], error.message);
  setTimeout(() => signal.aborted || search(target.value.trim(), signal).catch(failed), 200);
});
for (const starter of byId("starters").children) {
  starter.addEventListener("click", () => {
    byId("query").value = starter.textContent;
    byId("query").focus();
    byId("query").dispatchEvent(new Event("input"));
  });
}
