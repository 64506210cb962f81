// What every pushed view needs: a socket that mends itself, and clocks that run between messages.
const HUB_SILENT_MS = 3000;

export class Feed {
  #path; #onMessage; #onOpen; #socket; #triedMs = 0; #heardMs = null; #mending;

  constructor(path, onMessage, onOpen = () => {}) {
    this.#path = path;
    this.#onMessage = onMessage;
    this.#onOpen = onOpen;
    this.#connect();
    this.#mending = setInterval(() => this.#mend(), 250);
  }

  get heard() {
    return this.#heardMs !== null;
  }

  get lost() {
    const closed = this.heard && this.#socket.readyState !== WebSocket.OPEN;
    return closed || performance.now() - (this.#heardMs ?? 0) > HUB_SILENT_MS;
  }

  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close() {
    clearInterval(this.#mending);
    this.#socket.close();
  }

  #connect() {
    this.#socket?.close();
    this.#triedMs = performance.now();
    this.#socket = new WebSocket(location.origin.replace("http", "ws") + this.#path);
    this.#socket.onopen = () => this.#onOpen(this);
    this.#socket.onmessage = ({ data }) => {
      this.#heardMs = performance.now();
      this.#onMessage(JSON.parse(data));
    };
  }

  // Bad Wi-Fi can leave a socket open and dead, so silence counts as much as a close.
  #mend() {
    const waitedMs = performance.now() - this.#triedMs;
    if (this.#socket.readyState === WebSocket.CLOSED ? waitedMs > 500 : this.lost && waitedMs > 5000) this.#connect();
  }
}

// A card from the hub, with its clocks as they stand now.
export class Shown {
  constructor(card) {
    this.card = card;
    this.sentMs = performance.now() - card.age_s * 1000;
  }

  get ageS() {
    return (performance.now() - this.sentMs) / 1000;
  }

  get silent() {
    return this.ageS > this.card.silent_s;
  }

  // A silent table's clock stands where it was when the silence was noticed.
  #left(seconds, running) {
    return seconds === null ? null : Math.max(0, seconds - (running ? Math.min(this.ageS, this.card.silent_s) : 0));
  }

  get clockS() {
    return this.#left(this.card.clock_s, this.card.running);
  }

  get timerS() {
    return this.#left(this.card.timer_s, true);
  }

  get possession() {
    const { possession } = this.card;
    return possession && !this.silent ? { ...possession, held_s: possession.held_s + this.ageS } : null;
  }
}

export function clockText(seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${`${whole % 60}`.padStart(2, "0")}`;
}

export function mark(element, key, value) {
  if (element.dataset[key] !== `${value}`) element.dataset[key] = value;
}

export function size(element, key, value) {
  if (element.style.getPropertyValue(key) !== `${value}`) element.style.setProperty(key, value);
}

function run(whiteSpace, ...parts) {
  const element = document.createElement("span");
  element.style.whiteSpace = whiteSpace;
  element.append(...parts);
  return element;
}

// A browser would break a line after a score's dash. The outer run keeps a grid's text in one cell.
export function put(element, text) {
  if (element.textContent === text) return;
  const parts = `${text ?? ""}`.split(/(\d+–\d+)/);
  if (parts.length === 1) element.textContent = text;
  else element.replaceChildren(run("", ...parts.map((part, n) => (n % 2 ? run("nowrap", part) : part))));
}
