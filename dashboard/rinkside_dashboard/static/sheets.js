// The console's menus and forms, which cover its main buttons while they are open.
import { put } from "./feed.js";

const $ = (selector) => document.querySelector(selector);

export function usable(choice) {
  return Boolean(choice && (choice.call || choice.action || choice.choices?.length));
}

export function button(choice, onTap) {
  const element = Object.assign(document.createElement("button"), { textContent: choice.label, disabled: !usable(choice) });
  element.onclick = () => onTap(choice);
  return element;
}

export function open(sheet) {
  for (const each of document.querySelectorAll(".sheet")) each.hidden = each !== sheet;
}

// A menu inside a titled one keeps that title, which says whom the call is against.
export function openMenu({ label, title, within, choices }, onTap) {
  put($("#menu h2"), title ?? (within ? `${within}: ` : "") + label.replace("…", ""));
  $("#menu .choices").replaceChildren(...choices.map((choice) => button({ ...choice, within: title }, onTap)));
  open($("#menu"));
}

function openForm(form, submit) {
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(form.elements);
  };
  open(form);
}

function bookChoice(value, { name }, checked) {
  const label = document.createElement("label");
  label.append(Object.assign(document.createElement("input"), { type: "radio", name: "rules", value, checked }), name);
  return label;
}

export function openNewGame({ rules, books, card, here, binding }, onTap) {
  const form = $("#new-game");
  const chosen = () => books[form.elements.rules.value];
  const showOptions = () => {
    form.querySelector(".lot").classList.toggle("unused", !chosen().lot);
    form.querySelector(".binding").classList.toggle("unused", !chosen().timed);
  };
  form.reset();
  $("#books").replaceChildren(...Object.entries(books).map(([value, book]) => bookChoice(value, book, value === rules)));
  form.onchange = showOptions;
  showOptions();
  form.elements.binding.checked = binding;
  $("#here").replaceChildren(...here.map((name) => new Option(name, name)));
  form.querySelector(".binding").hidden = !card.rods;
  openForm(form, (fields) => {
    const [home, away] = [fields.home, fields.away].map((field) => field.value.trim() || field.placeholder);
    const starter = fields.east_starts.checked ? "away" : "home";
    const options = { rules: fields.rules.value, playoff: fields.playoff.checked };
    if (chosen().timed) options.binding_overruns = fields.binding.checked;
    onTap({ call: { call: "open", home, away, starter, ...options } });
  });
}

export function openCorrection(result, onTap) {
  const form = $("#correct");
  const { home, away } = form.elements;
  [home.value, away.value] = result.score;
  put(home.previousSibling, result.home);
  put(away.previousSibling, result.away);
  form.querySelector(".swap").onclick = () => ([home.value, away.value] = [away.value, home.value]);
  openForm(form, () => onTap({ game: result.game, call: { call: "correct", score: [+home.value, +away.value] } }));
}
