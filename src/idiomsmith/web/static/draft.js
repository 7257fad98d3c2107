// A draft is a text, what a verb found in it, and what was decided. It never changes: each function gives a new one.
//
//   text       as it was when the verb ran
//   file       the file that it came from, or null
//   run        the verb and its spots, or null. Spots are added to it as they arrive
//   decisions  a character for each spot: a space if undecided, "-" if rejected, or the accepted rewrite's digit
//   isExample  true while the text is one of the page's own
//   rejected   the stretches of `text` whose rewrites were rejected in earlier runs, each with its verb

export const fresh = (text, file = null, rejected = []) => ({ text, file, run: null, decisions: "", rejected });

export const overlap = (one, other) => one.start < other.end && other.start < one.end;
export const inOrder = (spots) => [...spots].sort((one, other) => one.start - other.start);

export function stateOf({ decisions, rejected, run }, spot) {
  if (!spot.rewrites.length) return spot.literal ? "literal" : spot.original.idiom ? "kept" : "unfit";
  const decision = decisions[spot.id] ?? " ";
  if (decision !== " ") return decision === "-" ? "rejected" : "accepted";
  return rejected.some((place) => place.verb === run.verb && overlap(place, spot)) ? "rejected" : "open";
}

export const choiceOf = (draft, spot) => (stateOf(draft, spot) === "accepted" ? Number(draft.decisions[spot.id]) : 0);

export const wordingOf = (draft, spot) =>
  stateOf(draft, spot) === "accepted" ? spot.rewrites[choiceOf(draft, spot)] : spot.original;

// `choice` is a rewrite's place, or null to reject.
export function decided(draft, spots, choice) {
  const decisions = [...draft.decisions.padEnd(draft.run.spots.length)];
  for (const spot of spots) {
    const isSame = choice === null && stateOf(draft, spot) === "rejected";
    if (spot.rewrites[choice ?? 0] && !isSame) decisions[spot.id] = choice ?? "-";
  }
  const joined = decisions.join("").trimEnd();
  return joined === draft.decisions ? draft : { ...draft, decisions: joined };
}

// The accepted rewrites become part of the text, and the rejections move with it. With `keepMarks`, a phrase that was
// not rewritten keeps its [[marks]].
export function settled(draft, keepMarks = false) {
  if (!draft.run) return draft;
  const { verb, spots } = draft.run;
  const changes = [];
  const rejected = [];
  let [text, at] = ["", 0];
  for (const spot of inOrder(spots)) {
    const state = stateOf(draft, spot);
    const { lead, phrase, tail } = wordingOf(draft, spot);
    const old = draft.text.slice(spot.start, spot.end);
    const now = keepMarks && state !== "accepted" ? old : lead + phrase + tail;
    text += draft.text.slice(at, spot.start);
    if (state === "rejected") rejected.push({ verb, start: text.length + lead.length, end: text.length + now.length - tail.length });
    if (now !== old) changes.push({ ...spot, growth: now.length - old.length });
    [text, at] = [text + now, spot.end];
  }
  for (const place of draft.rejected) {
    if ((place.verb === verb ? spots : changes).some((other) => overlap(place, other))) continue;
    const before = changes.filter((change) => change.end <= place.start);
    rejected.push(moved(place, before.reduce((sum, change) => sum + change.growth, 0)));
  }
  return { ...fresh(text + draft.text.slice(at), draft.file, rejected), isExample: draft.isExample };
}

const moved = (place, by) => ({ ...place, start: place.start + by, end: place.end + by });

// The draft after typing. A rejection stays with its words, wherever they now stand.
export function retyped({ text: old, file, rejected }, text) {
  if (!text) return fresh("");
  const most = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;

  function follow(place) {
    if (place.end <= head) return [place];
    if (place.start >= old.length - tail) return [moved(place, text.length - old.length)];
    const words = old.slice(place.start, place.end);
    const [before, after] = [old, text].map((it) => starts(it, words, head - words.length + 1));
    const start = after[before.indexOf(place.start)];
    return start === undefined ? [] : [moved(place, start - place.start)];
  }
  return fresh(text, file, rejected.flatMap(follow));
}

function starts(text, words, from) {
  const found = [];
  for (let at = text.indexOf(words, from); at >= 0; at = text.indexOf(words, at + 1)) found.push(at);
  return found;
}
