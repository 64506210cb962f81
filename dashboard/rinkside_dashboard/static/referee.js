// The referee's console. The hub says what each button means; this page shows it and sends taps.
import { Ask } from "./ask.js";
import { keepAwake } from "./awake.js";
import { showCount } from "./count.js";
import { spots } from "./drawings.js";
import { Feed, Shown, clockText, put } from "./feed.js";
import { Hold } from "./hold.js";
import { keyFor } from "./keyring.js";
import * as sheets from "./sheets.js";

// A second tap this soon is a bounce of the first: on any button, and on the same one.
const BOUNCE_MS = 300;
const DOUBLE_TAP_MS = 600;
const RESEND_MS = 1000;
const WARNING_MS = 4000;
// Tables send twice a second. A hold makes no call on word older than this.
const FRESH_S = 1.5;
const BUZZ_MS = { cue: 120, over: 400, alert: [120, 80, 120], note: 200 };
const $ = (selector) => document.querySelector(selector);
const table = new URLSearchParams(location.search).get("table") ?? localStorage.getItem("table") ?? "";
const levelPage = `/level?table=${encodeURIComponent(table)}`;
const own = keyFor(`table ${table}`);
const key = localStorage.getItem("key organiser") ?? own;
const state = { view: null, shown: null, pending: null, note: null, locked: false, clockS: null, buzzed: new Set() };
const lastTap = { ms: -Infinity, target: null };
const keys = [...new Set([key, own])];

const feed = new Feed("/pushed/referee", receive, (opened) => opened.send({ table, key: keys[0] }));
const ask = new Ask($("#ask"), tap);
const hold = new Hold({
  tell: (held) => feed.send({ id: "hold", seen: state.view.seen, hold: held }),
  call: (choice) => (state.shown.ageS < FRESH_S ? tap(choice) : note("The link is down. No call was made.", "wrong", 4000)),
  busy: () => Boolean(state.pending),
});

function receive({ view, reply, results, invalid, locked }) {
  if (locked) {
    // A stored organiser's key may be an old one, while the table's own is good.
    state.locked = keys.length === 1;
    if (state.locked) sheets.open($("#locked"));
    else keys.shift();
  }
  // After its first, a connection brings only the parts that have changed.
  if (view) show({ ...state.view, ...view });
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
  if (mood !== "saved") buzz("note");
}

function buzz(kind) {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS[kind]);
}

function tap(choice) {
  if (choice.choices?.length) return sheets.openMenu(choice, tap);
  if (choice.action === "new_game") return sheets.openNewGame(state.view, tap);
  if (choice.action === "correct") return sheets.openCorrection(choice, tap);
  if (choice.action === "level") return location.assign(levelPage);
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
  if (view.alert && view.alert.id !== state.view?.alert?.id) buzz("alert");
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
  $("main").classList.toggle("called", Boolean(view.buttons.go?.minor));
  document.body.classList.toggle("changed", card.west?.side === "away");
  $("main").classList.toggle("untimed", !view.books[view.rules].timed);
  document.body.classList.toggle("stopped", !card.running);
  document.body.classList.toggle("unsaved", !card.saved);
  $("#spots").replaceChildren(...spots(view.spots));
  showLevel(view.level);
  ask.show(view);
  hold.show(view);
}

// NETHL 2.f: it warns, and never stops a game.
function showLevel(level) {
  put($("#level"), level?.label ?? "");
  put($("#check"), level?.words ?? "");
  Object.assign($("#check"), { hidden: !level, href: levelPage });
  for (const element of [$("#level"), $("#check")]) element.classList.toggle("warn", Boolean(level?.warn));
}

// This phone's own hold is shown without waiting for the table to echo it.
function count({ card, possession }) {
  const held = hold.possession ?? possession;
  if (!held || held.held_s < card.cue_s - 1) state.buzzed.clear();
  for (const end of ["west", "east"]) {
    const stage = showCount($(`.names .${end}`), held?.end === end ? held : null, card);
    if (stage in BUZZ_MS && !state.buzzed.has(stage)) buzz(stage);
    state.buzzed.add(stage);
  }
}

// The bar has room for one at a time.
function warning(now) {
  const { warnings } = state.view;
  const index = Math.floor(now / WARNING_MS) % warnings.length;
  return warnings.length > 1 ? `${index + 1}/${warnings.length} ${warnings[index]}` : warnings[0];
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
  return shown.card.warning ? [warning(now), "wrong"] : [shown.card.mood === "review" ? "" : shown.card.news, ""];
}

function tick() {
  const now = performance.now();
  const cutOff = feed.lost || !state.shown || state.shown.silent;
  if (cutOff) hold.drop();
  else hold.tick();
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
    count(shown);
  }
  const [words, mood] = status(now);
  put($("#status"), words);
  $("#status").dataset.mood = mood;
  document.body.classList.toggle("cut-off", cutOff);
}

// Caught on the way down, so that the second half of a double tap reaches no button at all.
addEventListener(
  "click",
  (event) => {
    const target = event.target.closest("button:not(.hold)");
    if (!target) return;
    if (event.timeStamp - lastTap.ms < (target === lastTap.target ? DOUBLE_TAP_MS : BOUNCE_MS)) {
      event.stopPropagation();
      event.preventDefault();
    } else {
      Object.assign(lastTap, { ms: event.timeStamp, target });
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
keepAwake();
