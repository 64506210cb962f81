// Finds what has just happened at a table, by comparing each card and tick with the one before.
// A clock that moves further than this in one step was set, by an undo say, and did not run.
const LEAP_S = 2;
// The table's next card can come just before this screen's own count reaches 0.
const NEARLY_S = 0.5;

export const inBreak = (card) => /\bbreak\b/i.test(card.timer ?? "");

const goals = (card, side) => [card.west, card.east].find((player) => player?.side === side)?.goals ?? 0;

// Tells when a count runs past a mark, once, however heartbeats nudge it to and fro.
class Countdown {
  #leftS = null;
  #spent = new Set();

  passed(leftS, marks) {
    const wasS = this.#leftS;
    this.#leftS = leftS;
    if (leftS === null) return [];
    for (const mark of this.#spent) if (leftS > mark + LEAP_S) this.#spent.delete(mark);
    const due = marks.filter((mark) => leftS <= mark && !this.#spent.has(mark));
    for (const mark of due) this.#spent.add(mark);
    return wasS === null || wasS - leftS > LEAP_S ? [] : due.filter((mark) => wasS > mark);
  }

  forget() {
    this.#leftS = null;
  }
}

// A moment is {kind, words}. The kinds: "goal", "say", and from a clock "cue" and "end".
export class Moments {
  #shown = null;
  #missed = false;
  #calls; #clock; #break;

  // After a gap, the next card's changes are of unknown age.
  interrupt() {
    this.#missed = true;
  }

  hear(shown) {
    const before = this.#shown;
    const { card } = shown;
    const sameGame = before?.card.game === card.game;
    if (!sameGame) [this.#calls, this.#clock, this.#break] = [new Set(), new Countdown(), new Countdown()];
    const fresh = sameGame && !this.#missed && !before.silent && !shown.silent;
    const moments = fresh ? [...this.#called(before.card, card), ...this.#ranOut(before, card)] : [];
    if (!fresh) for (const count of [this.#clock, this.#break]) count.forget();
    this.#calls.add(card.last_call);
    this.#shown = shown;
    this.#missed = false;
    return [...moments, ...this.tick()];
  }

  tick() {
    const { card, clockS, timerS, silent } = this.#shown;
    if (silent) return [];
    const words = new Map(card.cues);
    const marks = [
      ...this.#clock.passed(clockS, [...words.keys(), 0]),
      ...this.#break.passed(inBreak(card) ? timerS : null, [0]),
    ];
    return marks.map((mark) => (mark ? { kind: "cue", words: words.get(mark) } : { kind: "end" }));
  }

  #called(before, card) {
    const changes = ["home", "away"].map((side) => goals(card, side) - goals(before, side));
    const known = this.#calls.has(card.last_call);
    if (card.calls < before.calls) return []; // an undo
    const moments = changes.some((by) => by > 0) && !(before.final && card.final) ? [{ kind: "goal" }] : [];
    if (card.say && !known) moments.push({ kind: "say", words: card.say });
    return moments;
  }

  // The counts that ended between two cards, so that no card shows them at 0.
  #ranOut(before, card) {
    const clock = before.card.running && before.clockS < NEARLY_S && card.period > before.card.period;
    const pause = inBreak(before.card) && before.timerS < NEARLY_S && !inBreak(card);
    const ended = [...(clock ? this.#clock.passed(0, [0]) : []), ...(pause ? this.#break.passed(0, [0]) : [])];
    return ended.map(() => ({ kind: "end" }));
  }
}
