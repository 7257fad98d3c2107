// The tabs and the text box.

import { fresh, retyped, settled } from "./draft.js";
import { onFile, openFile } from "./files.js";
import "./lexicon.js";
import { showReview } from "./review.js";
import { isStarting, showProgress, start } from "./running.js";
import { byId, showError } from "./shared.js";
import { work } from "./work.js";

const text = byId("text");
const tab = () => byId("modes").querySelector(`[value="${work.verb}"]`);

// What the text box holds. Until it is changed or run, a review lies untouched behind it.
const editable = () => settled(work.draft, work.draft.run?.verb === work.verb);

function show() {
  const { dataset } = Object.assign(tab(), { checked: true });
  showProgress();
  byId("editor").hidden = work.reviewing;
  showReview(dataset);
  if (!work.reviewing) showEditor(dataset);
}

function showEditor({ hint, action }) {
  const { text: value, file } = editable();
  const isOwn = value.trim() && !work.draft.isExample;
  if (text.value !== value.replace(/\r\n?/g, "\n")) text.value = value;
  text.readOnly = isStarting();
  byId("hint").textContent = hint;
  byId("run").textContent = action;
  byId("run").ariaDisabled = String(isStarting());
  byId("everyday").hidden = work.verb !== "simplify";
  byId("example").hidden = Boolean(isOwn); // it would take the place of a person's own text
  byId("back").hidden = !work.draft.run && !work.canUndo;
  byId("back").textContent = work.draft.run ? "Back to the review" : "Undo";
  byId("forward").hidden = Boolean(work.draft.run) || !work.canRedo;
  byId("opened").hidden = !file;
  byId("file-name").textContent = file?.name;
}

function run() {
  if (!editable().text.trim()) {
    showError("There is no text yet; paste some, open a file, or try an example.");
    return text.focus();
  }
  if (work.verb === "explain") return start({ all: true });
  start(work.verb === "simplify" && byId("everyday").control.checked ? { top: 5, level: "all" } : { top: 5 });
}

// A new text is a step of its own, so that undo brings the old one back.
function load(draft) {
  if (work.draft.text) work.push(draft);
  else work.advance(draft);
  run();
}

const BUTTONS = {
  edit() {
    work.update({ editing: true });
    text.focus();
  },
  back: () => (work.draft.run ? work.update({ verb: work.draft.run.verb, editing: false }) : work.travel(-1)),
  forward: () => work.travel(1),
  example: () => load({ ...fresh(tab().dataset.example), isExample: true }),
  "close-file": () => work.push(fresh("")),
};
for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);

byId("modes").addEventListener("change", ({ target }) => {
  showError();
  work.update({ verb: target.value, editing: false });
});
text.addEventListener("input", () => work.advance(retyped(editable(), text.value)));
byId("editor").addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});
byId("editor").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
});
onFile((file) => openFile(file).then(load, (error) => showError(error.message)));

work.addEventListener("change", show);
if (text.value && !work.draft.text) work.advance(fresh(text.value)); // typed before this script had loaded
show();
