// Running a verb: its spots join the draft as they arrive, until it ends or is cancelled.

import { overlap, settled } from "./draft.js";
import { byId, capitalised, lines, send, showError } from "./shared.js";
import { work } from "./work.js";

let active = null; // the run under way, the draft that it began from, and how to stop it

// Until the first results come, the text box stays and must not change.
export const isStarting = () => Boolean(active && !active.run.done);

export function start(options) {
  const { verb, draft } = work;
  const base = settled(draft, draft.run?.verb === verb);
  const run = { verb, options: { ...options, syntax: base.file?.syntax }, spots: [], suggestions: [], done: 0, total: 1 };
  return carryOn({ ...base, run });
}

export function cancel() {
  active?.controller.abort();
  active = null;
}

async function carryOn(draft) {
  cancel();
  showError();
  const { run, text } = draft;
  const controller = new AbortController();
  active = { run, controller, origin: work.draft };
  work.update();
  try {
    const response = await send(`page/${run.verb}?skip=${run.done}`, { text, ...run.options }, controller.signal);
    for await (const line of lines(response)) {
      if (controller.signal.aborted) return;
      if (line.detail) throw new Error(`${capitalised(line.detail)}.`);
      take(run, line);
      if (work.draft.run === run) work.update();
      else work.advance(draft);
    }
  } catch (error) {
    if (!controller.signal.aborted) showError(error.message);
  }
  if (active?.controller === controller) active = null;
  work.update();
}

function take(run, { spots, ...progress }) {
  for (const spot of spots) {
    if (!run.spots.some((other) => overlap(spot, other))) run.spots.push({ ...spot, id: run.spots.length });
  }
  Object.assign(run, progress);
}

const isWanted = ({ run, origin }) => (run.done ? work.draft.run === run : work.draft === origin && work.verb === run.verb);

export function showProgress() {
  if (active && !isWanted(active)) cancel();
  const run = active?.run ?? (work.reviewing ? work.draft.run : null);
  byId("progress").hidden = !run || run.done === run.total;
  if (!run) return;
  const percent = Math.floor((100 * run.done) / run.total);
  byId("bar").value = percent;
  byId("share").textContent = active ? `${percent}% read` : `Stopped at ${percent}%`;
  byId("cancel").textContent = active ? "Cancel" : "Continue";
}

byId("cancel").addEventListener("click", () => {
  if (!active) return carryOn(work.draft);
  cancel();
  work.update();
});
