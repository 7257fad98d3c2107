// The lexicon search, which answers as one types.

import { byId, counted, element, post, senseView } from "./shared.js";

let pending = null;

export function showSuggestions(suggestions, heading) {
  show(suggestions.map(({ idiom, definition }) => ({ idiom, senses: [{ definition }] })), heading);
}

function show(entries, heading) {
  const entryView = ({ idiom, senses }) =>
    element("li", {}, element("h3", {}, idiom), ...senses.map((sense) => senseView(sense, true)));
  byId("found").textContent = heading;
  byId("starters").hidden = Boolean(heading);
  byId("entries").replaceChildren(...entries.map(entryView));
  byId("entries").hidden = !entries.length;
  byId("entries").scrollTop = 0;
}

async function search(text, signal) {
  if (!text) return show([], "");
  const { total, entries } = await post("v1/lexicon", { text }, signal);
  const part = total > entries.length ? `The first ${entries.length} of ` : "";
  if (total) return show(entries, part + counted(total, "entry", "entries"));
  const spelt = await post("v1/explain", { text, top: 5 }, signal);
  if (spelt.suggestions.length) return showSuggestions(spelt.suggestions, "Not in the lexicon. Spelt nearly the same:");
  const meant = await post("v1/explain", { text, top: 5, meaning: true }, signal);
  showSuggestions(meant.suggestions, "Not in the lexicon. Nearest in meaning:");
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
