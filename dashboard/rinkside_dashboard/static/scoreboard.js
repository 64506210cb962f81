// Shows what the hub sends, and runs each clock between messages.
const only = new URLSearchParams(location.search).get("table");
const main = document.querySelector("main");
const notice = document.querySelector("#notice");
const tables = new Map();
const HUB_SILENT_MS = 3000;
let socket;
let heardMs = null;
let triedMs = 0;

function put(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function addTable(id) {
  const element = document.querySelector("template").content.firstElementChild.cloneNode(true);
  element.dataset.table = id;
  tables.set(id, { element });
  const ids = [...tables.keys()].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  main.replaceChildren(...ids.map((each) => tables.get(each).element));
  arrange();
  return tables.get(id);
}

// The number of columns that makes the cards' text largest.
function arrange() {
  const size = (columns) => Math.min(innerWidth / columns, (1.75 * innerHeight) / Math.ceil(tables.size / columns));
  let best = 1;
  for (let columns = 2; columns <= tables.size; columns++) if (size(columns) > size(best)) best = columns;
  main.style.setProperty("--columns", best);
}

function show(card) {
  const table = tables.get(card.table) ?? addTable(card.table);
  Object.assign(table, { card, sentMs: performance.now() - card.age_s * 1000 });
  const { element } = table;
  Object.assign(element.dataset, { mood: card.mood, saved: card.saved });
  for (const part of ["title", "phase", "news"]) put(element.querySelector(`.${part}`), card[part]);
  for (const end of ["west", "east"]) {
    const player = element.querySelector(`.${end}`);
    if (card[end]) player.dataset.side = card[end].side;
    else delete player.dataset.side;
    put(player.querySelector(".name"), card[end]?.name ?? "");
    put(player.querySelector(".goals"), `${card[end]?.goals ?? ""}`);
  }
}

function tick() {
  const now = performance.now();
  for (const { element, card, sentMs } of tables.values()) {
    const ageS = (now - sentMs) / 1000;
    const silent = ageS > card.silent_s;
    const left = Math.ceil(Math.max(0, card.clock_s - (card.running && !silent ? ageS : 0)));
    const clock = `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")}`;
    put(element.querySelector("time"), card.clock_s === null ? "No game" : clock);
    put(element.querySelector(".warning"), silent ? "No word from this table. Its score may be out of date." : card.warning);
    if (element.dataset.silent !== `${silent}`) element.dataset.silent = silent;
  }
  const lost = now - (heardMs ?? 0) > HUB_SILENT_MS;
  if (lost) put(notice, "No connection to the hub. Trying again…");
  else if (heardMs !== null) put(notice, tables.size ? "" : `Waiting for ${only ?? "a table"}…`);
  // Bad Wi-Fi can leave a socket open and dead, so silence counts as much as a close.
  const waitedMs = now - triedMs;
  if (socket.readyState === WebSocket.CLOSED ? waitedMs > 500 : lost && waitedMs > 5000) connect();
}

function connect() {
  socket?.close();
  triedMs = performance.now();
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/pushed/feed`);
  socket.onmessage = ({ data }) => {
    heardMs = performance.now();
    for (const card of JSON.parse(data)) if (!only || card.table === only) show(card);
    tick();
  };
}

connect();
setInterval(tick, 50);
addEventListener("resize", arrange);
