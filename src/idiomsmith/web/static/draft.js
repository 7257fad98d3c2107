// A text under review: what was decided at each spot, and how to take it back.

export class Draft {
  #history = [];

  // A piece is a string, or a spot with its original wording and its rewrites.
  constructor(pieces) {
    this.pieces = pieces;
    this.spots = pieces.filter((piece) => typeof piece !== "string");
    for (const spot of this.spots) {
      spot.choice = 0;
      spot.state = spot.rewrites.length ? "open" : spot.literal ? "literal" : "kept";
    }
  }

  wording(spot) {
    return spot.state === "accepted" ? spot.rewrites[spot.choice] : spot.original;
  }

  get text() {
    const spelt = ({ lead, phrase }) => lead + phrase;
    return this.pieces.map((piece) => (typeof piece === "string" ? piece : spelt(this.wording(piece)))).join("");
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  having(state) {
    return this.spots.filter((spot) => spot.state === state);
  }

  // One step of undo, however many spots it changes.
  decide(spots, state, choice) {
    const changing = spots.filter(
      (spot) => spot.rewrites[choice ?? 0] && (spot.state !== state || spot.choice !== (choice ?? spot.choice)),
    );
    if (changing.length) this.#history.push(changing.map((spot) => [spot, { state: spot.state, choice: spot.choice }]));
    for (const spot of changing) Object.assign(spot, { state, choice: choice ?? spot.choice });
    return changing;
  }

  undo() {
    return (this.#history.pop() ?? []).map(([spot, before]) => Object.assign(spot, before));
  }
}
