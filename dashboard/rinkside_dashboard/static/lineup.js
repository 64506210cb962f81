// The wall's band for the league: each table's players and referee, who waits, and who leads.
import { Feed, mark, size } from "./feed.js";

const PAGE_MS = 8000;
// Under the scores, and with the whole screen.
const ROWS = { shared: 4, alone: 8 };
const STATES = { next: "Next", later: "Later", playing: "", unconfirmed: "Over" };
// The letters that fit on a line of each cell, at its smallest type. More take two lines.
const FITS = { players: 27, whistle: 15, leader: 12 };

function text(name, words, className) {
  const element = Object.assign(document.createElement(name), { textContent: words, className });
  size(element, "--chars", words.length || 1);
  mark(element, "long", words.length > FITS[className]);
  return element;
}

function row(className, ...cells) {
  const element = text("li", "", className);
  element.append(...cells);
  return element;
}

const whistle = (state, referee) => (state === "unconfirmed" ? "Score due" : referee ? `Ref ${referee}` : "No referee");

const gameRow = ({ table, state, players, referee }) =>
  row(state, text("span", table, "where"), text("span", STATES[state], "state"), text("b", players, "players"), text("span", whistle(state, referee), "whistle"));

const leaderRow = ([rank, name, points]) => row("", text("span", `${rank}`, "rank"), text("b", name, "leader"), text("b", `${points ?? ""}`, "points"));

export class Lineup {
  #band; #notice = { games: [], waiting: [], leaders: [] }; #drawn = ""; #feed;

  constructor(band) {
    this.#band = band;
    this.#feed = new Feed("/pushed/lineup", (notice) => (this.#notice = notice));
  }

  get showing() {
    return !this.#band.hidden;
  }

  // More tables than rows take turns, as smaller letters would not carry across a hall.
  show(alone) {
    const { over = [], waiting, leaders, winner } = this.#notice;
    const games = [...over, ...this.#notice.games];
    const rows = alone ? ROWS.alone : ROWS.shared;
    const page = Math.floor(performance.now() / PAGE_MS) % Math.ceil(games.length / rows || 1);
    mark(this.#band, "lost", this.#feed.lost);
    const drawn = JSON.stringify([this.#notice, alone, page]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    this.#band.hidden = !(games.length || waiting.length || leaders.length);
    mark(this.#band, "alone", alone);
    const sorted = [...games].sort((a, b) => a.table.localeCompare(b.table, "en", { numeric: true }));
    const queue = waiting.length ? [row("queue", text("span", "Waiting", "where"), text("b", waiting.join(", "), "waiting"))] : [];
    if (winner) queue.unshift(row("queue", text("span", "Winner", "where"), text("b", winner, "winner")));
    this.#band.querySelector(".games").replaceChildren(...sorted.slice(page * rows, (page + 1) * rows).map(gameRow), ...queue);
    // With no game to call, the standings have the whole band.
    const shown = games.length || queue.length ? leaders.slice(0, rows + 1) : leaders;
    size(this.#band, "--rows", Math.min(rows + 1, shown.length));
    this.#band.querySelector(".leaders").replaceChildren(...shown.map(leaderRow));
  }
}
