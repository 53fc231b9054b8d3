"use strict";

const HOLD_MS = 1000; // as on the real buttons
const RETRY_MS = 1000;
const headers = { "X-Fingerspell": "1" };
const [picture, offline, words] = ["screen", "offline", "words"].map((id) => document.getElementById(id));
const buttons = [...document.querySelectorAll("button")];
const holding = new Map();

// The next picture is asked for only once the last is shown, so a slow link skips pictures and never lags.
async function watch() {
  for (let number = 0; ; ) {
    try {
      const answer = await fetch(`screen?after=${number}`, { headers });
      if (answer.status === 204) continue;
      if (!answer.ok) throw new Error(answer.statusText);
      number = answer.headers.get("X-Number");
      const previous = picture.src;
      picture.src = URL.createObjectURL(await answer.blob());
      await picture.decode();
      URL.revokeObjectURL(previous);
      const said = decodeURIComponent(answer.headers.get("X-Words"));
      if (words.textContent !== said) words.textContent = said;
      connected(true);
    } catch {
      number = 0;
      connected(false);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

function connected(yes) {
  picture.hidden = !yes;
  offline.hidden = yes;
}

function send(button, long) {
  fetch(`${long ? "hold" : "press"}/${button.value}`, { method: "POST", headers }).catch(() => {});
}

function down(button, long) {
  if (holding.has(button)) return;
  button.classList.add("down");
  holding.set(button, long ? null : setTimeout(() => held(button), HOLD_MS));
  if (long) send(button, true);
}

function held(button) {
  holding.set(button, null);
  send(button, true);
}

function up(button, counts) {
  if (holding.get(button) && counts) send(button, false);
  clearTimeout(holding.get(button));
  holding.delete(button);
  button.classList.remove("down");
}

// By the key's place, since Shift and the keyboard's layout change its character.
const buttonOf = (event) => buttons[/^(?:Digit|Numpad)([123])$/.exec(event.code)?.[1] - 1];

addEventListener("keydown", (event) => {
  const browsers = event.ctrlKey || event.altKey || event.metaKey;
  if (buttonOf(event) && !browsers && !event.repeat) down(buttonOf(event), event.shiftKey);
});
addEventListener("keyup", (event) => buttonOf(event) && up(buttonOf(event), true));
addEventListener("blur", () => buttons.forEach((button) => up(button, false)));
for (const button of buttons) {
  button.addEventListener("pointerdown", (event) => event.button === 0 && down(button, event.shiftKey));
  button.addEventListener("pointerup", () => up(button, true));
  button.addEventListener("pointerleave", () => up(button, false));
  // Enter, Space and screen readers click without a pointer.
  button.addEventListener("click", (event) => event.detail === 0 && send(button, event.shiftKey));
}
watch();
