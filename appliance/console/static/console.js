// Small comforts. But for the live picture and the print button, every page works without them.
const PICTURE_MS = 250;
const RETRY_MS = 2000;

for (const input of document.querySelectorAll("input[type=file]")) {
  input.addEventListener("change", () => {
    const files = [...input.files];
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    const fault = bytes > input.dataset.largest ? input.dataset.tooLarge : "";
    input.setCustomValidity(fault);
    input.parentNode.querySelector("output").value = fault || files.map((file) => file.name).join(", ");
  });
}

// A trial or a merge takes a while, and a second tap would do it twice.
for (const form of document.querySelectorAll("form[method=post]")) {
  const button = form.querySelector("button");
  const label = button.textContent;
  form.addEventListener("submit", () => {
    button.disabled = true;
    button.textContent = document.body.dataset.working;
  });
  addEventListener("pageshow", () => {
    button.disabled = false;
    button.textContent = label;
  });
}

document.querySelector("[data-print]")?.addEventListener("click", () => print());

const live = document.querySelector("[data-live]");
if (live) {
  const ask = () => {
    if (document.hidden) setTimeout(ask, PICTURE_MS);
    else live.src = `${live.dataset.live}?${Date.now()}`;
  };
  const answered = (hasPicture) => () => {
    live.hidden = !hasPicture;
    document.querySelector("[data-no-picture]").hidden = hasPicture;
    setTimeout(ask, hasPicture ? PICTURE_MS : RETRY_MS);
  };
  live.addEventListener("load", answered(true));
  live.addEventListener("error", answered(false));
  ask();
}
