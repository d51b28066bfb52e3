// Replaces the plain upload of a whole export by one of its sifted members, shown to her first.

import { Refusal, pack, sift } from "./archive_sieve.js";

const PREVIEW_CHARACTERS = 600;

const form = document.getElementById("archive");
const rules = JSON.parse(form.dataset.sieve);
const [chooser, send] = [form.elements.archive, form.querySelector("button")];
const [problem, opening, summary] = ["archive-problem", "opening", "summary"].map((id) => document.getElementById(id));
let packed;
let choices = 0;

function showProblem(message) {
  problem.textContent = message;
  problem.hidden = !message;
}

function describe(members) {
  const size = new Intl.NumberFormat(document.documentElement.lang, { style: "unit", unit: "kilobyte" });
  const items = rules.parts.flatMap((part) => {
    const texts = members.filter((member) => member.part === part).map((member) => member.text);
    if (!texts.length) return [];
    const item = summary.querySelector("template").content.cloneNode(true);
    item.querySelector(".name").textContent = part.title;
    item.querySelector(".hint").textContent = size.format(Math.ceil(texts.reduce((sum, text) => sum + text.length, 0) / 1000));
    item.querySelector("pre").textContent = texts[0].slice(0, PREVIEW_CHARACTERS) + (texts[0].length > PREVIEW_CHARACTERS ? "…" : "");
    return [item];
  });
  summary.querySelector("ul").replaceChildren(...items);
}

async function open() {
  const choice = ++choices;
  summary.hidden = send.hidden = true;
  opening.hidden = !chooser.files.length;
  if (!chooser.files.length) return;
  showProblem("");
  try {
    const members = await sift([...chooser.files], rules);
    const zipped = await pack(members);
    if (choice !== choices) return;
    packed = zipped;
    describe(members);
    summary.hidden = send.hidden = false;
    summary.querySelector("h3").focus();
  } catch (error) {
    if (choice !== choices) return;
    showProblem(rules.messages[error instanceof Refusal ? error.message : "TOO_LARGE"].replace("{name}", () => error.file));
  }
  opening.hidden = true;
}

// The chooser has no name from here on, so the whole export cannot be sent by any route.
const sender = Object.assign(document.createElement("input"), { type: "file", name: "archive", hidden: true });
chooser.removeAttribute("name");
form.append(sender);
document.getElementById("whole-file").hidden = true;
document.getElementById("on-device").hidden = false;

chooser.addEventListener("change", open);
form.addEventListener("submit", (event) => {
  if (send.hidden) return event.preventDefault();
  const transfer = new DataTransfer();
  transfer.items.add(new File([packed], "sifted.zip", { type: "application/zip" }));
  sender.files = transfer.files;
  opening.hidden = false;
});
open();
