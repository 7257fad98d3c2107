// The editor: choosing a verb, and sending the text.

import { showSuggestions } from "./lexicon.js";
import { closeReview, openReview } from "./review.js";
import { byId, post } from "./shared.js";

const text = byId("text");
let pending = null;

function mode() {
  const { value, dataset } = byId("modes").querySelector(":checked");
  return { ...dataset, verb: value, rewriting: value !== "explain" };
}

function options(verb) {
  if (verb === "explain") return { all: true };
  return verb === "simplify" && byId("everyday").control.checked ? { top: 5, level: "all" } : { top: 5 };
}

function showState({ busy = false, error = "" } = {}) {
  byId("run").textContent = busy ? "Working…" : mode().action;
  byId("run").ariaDisabled = String(busy);
  text.readOnly = busy;
  byId("error").textContent = error;
  byId("error").hidden = !error;
}

// Accepted rewrites stay in the text, so that one verb can follow another.
function edit() {
  pending?.abort();
  text.value = closeReview() ?? text.value;
  byId("editor").hidden = false;
  byId("hint").textContent = mode().hint;
  byId("everyday").hidden = mode().verb !== "simplify";
  showState();
  offerExample();
}

async function run() {
  pending?.abort();
  if (!text.value.trim()) {
    showState({ error: "There is no text yet; paste some, or try an example." });
    return text.focus();
  }
  const { signal } = (pending = new AbortController());
  const { verb } = mode();
  showState({ busy: true });
  try {
    const { pieces, suggestions } = await post(`page/${verb}`, { text: text.value, ...options(verb) }, signal);
    byId("editor").hidden = true;
    openReview(pieces, mode());
    if (suggestions.length) showSuggestions(suggestions, "Not in the lexicon. Suggestions:");
  } catch (error) {
    if (!signal.aborted) showState({ error: error.message });
  }
}

byId("modes").addEventListener("change", edit);
byId("edit").addEventListener("click", () => {
  edit();
  text.focus();
});
byId("example").addEventListener("click", () => {
  text.value = mode().example;
  run();
});
byId("editor").addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
byId("editor").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
});

// The example would overwrite a person's own text, so it is offered only where there is none.
function offerExample() {
  const examples = [...byId("modes").querySelectorAll("input")].map((input) => input.dataset.example);
  byId("example").hidden = Boolean(text.value.trim()) && !examples.includes(text.value);
}
text.addEventListener("input", offerExample);
edit();
