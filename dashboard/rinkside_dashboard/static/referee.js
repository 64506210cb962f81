// The referee's console. The hub says what each button means; this page shows it and sends taps.
import { spots, timeline } from "./drawings.js";
import { Feed, Shown, clockText, put } from "./feed.js";
import { keyFor } from "./keyring.js";
import * as sheets from "./sheets.js";

// A second tap this soon is a bounce of the first: on any button, and on the same one.
const BOUNCE_MS = 300;
const DOUBLE_TAP_MS = 600;
const RESEND_MS = 1000;
const $ = (selector) => document.querySelector(selector);
const table = new URLSearchParams(location.search).get("table") ?? localStorage.getItem("table") ?? "";
const own = keyFor(`table ${table}`);
const key = localStorage.getItem("key organiser") ?? own;
const state = { view: null, shown: null, pending: null, note: null, locked: false, asked: null, clockS: null };
const lastTap = { ms: -Infinity, target: null };
const keys = [...new Set([key, own])];

const feed = new Feed("/pushed/referee", receive, (opened) => opened.send({ table, key: keys[0] }));

function receive({ view, reply, results, invalid, locked }) {
  if (locked) {
    // A stored organiser's key may be an old one, while the table's own is good.
    state.locked = keys.length === 1;
    if (state.locked) sheets.open($("#locked"));
    else keys.shift();
  }
  if (view) show(view);
  if (results) sheets.openMenu({ label: "Which game?", choices: results.map((result) => ({ ...result, action: "correct" })) }, tap);
  if (invalid || (reply && reply.id === state.pending?.tap.id)) {
    const refused = invalid ?? reply.refused;
    state.pending = null;
    note(refused ?? "Saved", refused ? "wrong" : "saved", refused ? 7000 : 1500);
  }
  tick();
}

function note(words, mood, ms) {
  state.note = { words, mood, untilMs: performance.now() + ms };
  if (mood !== "saved" && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
}

function tap(choice) {
  if (choice.choices?.length) return sheets.openMenu(choice, tap);
  if (choice.action === "new_game") return sheets.openNewGame(state.view.rules, tap);
  if (choice.action === "correct") return sheets.openCorrection(choice, tap);
  if (choice.action === "mirror") {
    localStorage.setItem("mirrored", document.body.classList.toggle("mirrored"));
    return sheets.open(null);
  }
  if (feed.lost || state.shown.silent || state.pending) return note("That tap was not sent.", "wrong", 1500);
  const id = [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(16)).join("-");
  const sent = { id, seen: state.view.seen, call: choice.call, action: choice.action, game: choice.game };
  feed.send(sent);
  // It is sent again until the table answers. Its id makes it count once, and `seen` makes it expire.
  if (choice.action !== "results") state.pending = { tap: sent, firstMs: performance.now(), sentMs: performance.now() };
  sheets.open(null);
  tick();
}

function show(view) {
  const { card } = view;
  if (state.locked) sheets.open(null);
  if (state.view && card.say && card.calls > state.view.card.calls) {
    note(card.say, "cue", 3000);
  }
  Object.assign(state, { view, shown: new Shown(card), locked: false });
  localStorage.setItem("table", table);
  for (const part of ["title", "phase"]) put($(`#${part}`), card[part]);
  const asking = view.review && !view.prompt.length;
  const ruling = asking ? view.review.words : card.ruling || card.news;
  put($("#ruling"), ruling);
  $("#ruling").className = `${asking ? "asking" : ""} ${ruling.length > 90 ? "long" : ""}`;
  for (const end of ["west", "east"]) {
    put($(`#name-${end}`), card[end]?.name ?? "");
    put($(`#goals-${end}`), `${card[end]?.goals ?? ""}`);
    put($(`#note-${end}`), view.notes[end] ?? "");
  }
  for (const element of document.querySelectorAll("[data-idle]")) {
    const choice = view.buttons[element.id];
    put(element, choice?.label ?? element.dataset.idle);
    element.disabled = !sheets.usable(choice);
  }
  document.body.classList.toggle("changed", card.west?.side === "away");
  document.body.classList.toggle("stopped", !card.running);
  document.body.classList.toggle("unsaved", !card.saved);
  $("#spots").replaceChildren(...spots(view.spots));
  ask(view);
}

// The strip for whatever waits on the referee. It is redrawn only on a change, so no tap is lost.
function ask({ prompt, review, flagged }) {
  const asked = JSON.stringify([prompt, review, flagged]);
  if (asked === state.asked) return;
  state.asked = asked;
  const words = Object.assign(document.createElement("div"), { className: "flag", textContent: flagged });
  const buttons = (choices) => choices.map((choice) => sheets.button(choice, tap));
  if (prompt.length) $("#ask").replaceChildren(...buttons(prompt));
  else if (review) $("#ask").replaceChildren(timeline(review.evidence), ...buttons(review.choices));
  else $("#ask").replaceChildren(...(flagged ? [words] : []));
}

function status(now) {
  const { shown, pending, note: last } = state;
  const unsaved = pending ? " Your last tap is not confirmed." : "";
  if (state.locked) return ["", ""];
  if (feed.lost) return [`No connection to the hub.${unsaved || " Taps are not saved."}`, "wrong"];
  if (!shown) return [feed.heard ? `Waiting for ${table}…` : "Connecting…", ""];
  if (shown.silent) return [`No word from the table.${unsaved || " Taps are not saved."}`, "wrong"];
  if (pending) return now - pending.firstMs > 250 ? [shown.card.warning || "Not saved yet…", "waiting"] : ["Saving…", ""];
  if (last && now < last.untilMs) return [last.words, last.mood];
  return shown.card.warning ? [shown.card.warning, "wrong"] : [shown.card.mood === "review" ? "" : shown.card.news, ""];
}

function tick() {
  const now = performance.now();
  const { shown, pending } = state;
  if (pending && now - pending.sentMs > RESEND_MS) {
    pending.sentMs = now;
    feed.send(pending.tap);
  }
  if (shown) {
    const { clockS, timerS, card } = shown;
    put($("time"), clockS === null ? "–:––" : clockText(clockS));
    put($("#timer"), card.timer ? `${card.timer} ${clockText(timerS)}` : "");
    for (const [atS, words] of [...card.cues, [0, "time"]]) {
      if (state.clockS > atS && clockS !== null && clockS <= atS && state.clockS - clockS < 1) note(words, "cue", 2500);
    }
    state.clockS = clockS;
  }
  const [words, mood] = status(now);
  put($("#status"), words);
  $("#status").dataset.mood = mood;
  document.body.classList.toggle("cut-off", feed.lost || !shown || shown.silent);
}

// Caught on the way down, so that the second half of a double tap reaches no button at all.
addEventListener(
  "click",
  (event) => {
    const target = event.target.closest("button");
    if (!target) return;
    if (event.timeStamp - lastTap.ms < (target === lastTap.target ? DOUBLE_TAP_MS : BOUNCE_MS)) {
      event.stopPropagation();
      event.preventDefault();
    } else {
      Object.assign(lastTap, { ms: event.timeStamp, target });
      navigator.wakeLock?.request().catch(() => {});
    }
  },
  true,
);
for (const element of document.querySelectorAll("[data-idle]")) {
  element.onclick = () => state.view && tap(state.view.buttons[element.id]);
}
for (const element of document.querySelectorAll(".back")) element.onclick = () => sheets.open(null);
document.body.classList.toggle("mirrored", localStorage.getItem("mirrored") === "true");
setInterval(tick, 50);
