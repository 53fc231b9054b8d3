"use strict";

const HOLD_MS = 1000; // as on the real buttons
const DOUBLE_CLICK_MS = 400;
const RETRY_MS = 1000;
const ANSWER_MS = 5000; // the station answers within two seconds, even with nothing new to show
const headers = { "X-Fingerspell": location.hash.slice(1) || "1" };
const element = (id) => document.getElementById(id);
const [picture, controls, typing, answer] = ["screen", "controls", "typing", "answer"].map(element);
const holding = new Map();
let clock = null; // the station's, as last heard; null while it does not answer
let shape = "wide";
let lastClick = { timeStamp: -Infinity };

// The next picture is asked for only once the last is shown, so a slow link skips pictures and never lags.
async function watch() {
  for (let number = 0; ; ) {
    // A phone's keyboard makes an upright window wide.
    if (document.activeElement !== answer) shape = innerHeight > innerWidth ? "upright" : "wide";
    let reply;
    try {
      const signal = AbortSignal.timeout(ANSWER_MS);
      reply = await fetch(`screen?after=${number}&shape=${shape}`, { headers, signal });
      if (!reply.ok) throw new Error(reply.statusText);
      clock = reply.headers.get("X-Clock");
      if (reply.status === 204) continue;
      number = reply.headers.get("X-Number");
      const about = JSON.parse(reply.headers.get("X-About"));
      if ("finished" in about) return finish(about.finished);
      await showPicture(await reply.blob());
      describe(about);
      showOnly("station");
    } catch {
      [number, clock] = [0, null];
      showOnly(reply?.status === 403 ? "refused" : "offline");
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

async function showPicture(blob) {
  const previous = picture.src;
  picture.src = URL.createObjectURL(blob);
  await picture.decode();
  URL.revokeObjectURL(previous);
  element("frame").style.setProperty("--shape", picture.naturalWidth / picture.naturalHeight);
}

function describe(about) {
  document.documentElement.lang = about.language;
  if (element("words").textContent !== about.words) element("words").textContent = about.words;
  // A control that stays keeps its element, and so the keyboard's focus.
  const wanted = new Set(about.controls.map((control) => control.id));
  for (const button of [...controls.children]) if (!wanted.has(button.id)) button.remove();
  for (const { id, name, key, area } of about.controls) {
    const button = element(id) ?? controls.appendChild(newControl(id, name, key));
    ["left", "top", "width", "height"].forEach((side, at) => (button.style[side] = `${area[at]}%`));
  }
  const reopened = typing.hidden && about.typing;
  typing.hidden = !about.typing;
  if (about.typing) [answer.placeholder, element("check").textContent] = about.typing;
  answer.ariaLabel = answer.placeholder;
  if (reopened && answer.dataset.used) answer.focus();
}

function showOnly(id) {
  for (const other of ["station", "offline", "refused", "finished"]) element(other).hidden = other !== id;
  if (id !== "station") typing.hidden = true;
}

function finish(text) {
  clock = null;
  element("finished").textContent = text;
  element("words").textContent = "";
  showOnly("finished");
}

function send(path, text = "") {
  if (clock === null) return;
  fetch(`${path}?${new URLSearchParams({ at: clock, text })}`, { method: "POST", headers }).catch(() => {});
}

// `id` is a control's, or the number of one of the three buttons.
function down(id, long) {
  if (holding.has(id)) return;
  element(id)?.classList.add("down");
  holding.set(id, long ? null : setTimeout(() => held(id), HOLD_MS));
  if (long) send(`hold/${id}`);
}

function held(id) {
  holding.set(id, null);
  send(`hold/${id}`);
}

function up(id, counts) {
  if (holding.get(id) && counts) send(`press/${id}`);
  clearTimeout(holding.get(id));
  holding.delete(id);
  element(id)?.classList.remove("down");
}

function newControl(id, name, key) {
  const button = Object.assign(document.createElement("button"), { id, ariaLabel: name });
  if (key) button.ariaKeyShortcuts = key;
  button.addEventListener("pointerdown", (event) => {
    const near = Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY) < 30;
    if (event.button !== 0 || (near && event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS)) return;
    lastClick = event;
    down(id, event.shiftKey);
  });
  button.addEventListener("pointerup", () => up(id, true));
  button.addEventListener("pointerleave", () => up(id, false));
  button.addEventListener("contextmenu", (event) => event.preventDefault()); // a long touch opens it
  // A screen reader clicks with neither a pointer nor a key.
  button.addEventListener("click", (event) => event.detail === 0 && send(`press/${id}`));
  return button;
}

// Keys go by their place, since Shift and the keyboard's layout change their characters.
const pressedBy = new Map();
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey || typing.contains(event.target)) return;
  const activates = ["Space", "Enter", "NumpadEnter"].includes(event.code);
  const focused = activates && controls.contains(event.target) && event.target.id;
  const id = /^(?:Digit|Numpad)([123])$/.exec(event.code)?.[1] ?? focused;
  if (!id) return;
  event.preventDefault();
  if (event.repeat) return;
  pressedBy.set(event.code, id);
  down(id, event.shiftKey);
});
addEventListener("keyup", (event) => {
  if (!pressedBy.has(event.code)) return;
  event.preventDefault();
  up(pressedBy.get(event.code), true);
  pressedBy.delete(event.code);
});
addEventListener("blur", () => [...holding.keys()].forEach((id) => up(id, false)));
addEventListener("hashchange", () => location.reload());
typing.addEventListener("submit", (event) => {
  event.preventDefault();
  send("answer", answer.value);
  answer.value = "";
  answer.dataset.used = "yes";
});
watch();
