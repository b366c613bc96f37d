// Small comforts. Every page works without them.
document.documentElement.classList.add("scripted");

for (const name of ["htmx:sendError", "htmx:responseError", "htmx:beforeSwap"]) {
  document.addEventListener(name, ({ type, detail }) => {
    document.getElementById("trouble").hidden = type === "htmx:beforeSwap" && !detail.isError;
  });
}

document.addEventListener("click", async ({ target }) => {
  for (const trace of document.querySelectorAll(".trace[open]")) {
    if (!trace.contains(target)) trace.open = false;
  }
  if (!target.closest("[role=search]")) document.getElementById("instant")?.replaceChildren();
  const button = target.closest("[data-copy]");
  if (!button) return;
  const text = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(text);
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected: copy it now"; // the clipboard needs HTTPS or localhost
  }
});

// A line's source shows while the mouse is on its label. A tap or a key keeps it open.
for (const name of ["pointerenter", "pointerleave"]) {
  document.addEventListener(name, ({ target, pointerType }) => {
    if (pointerType !== "mouse" || !target.matches?.(".trace")) return;
    if (name === "pointerenter" && !target.open) target.open = target.peeking = true;
    else if (name === "pointerleave" && target.peeking) target.open = target.peeking = false;
  }, true);
}
document.addEventListener("click", (event) => {
  const trace = event.target.closest(".trace > summary")?.parentNode;
  if (!trace?.peeking) return;
  event.preventDefault();
  trace.peeking = false;
});

// A locked PDF has no picture.
document.addEventListener("error", ({ target }) => {
  const page = target.closest?.(".page, .cutting");
  if (page) page.hidden = true;
}, true);

document.addEventListener("keydown", (event) => {
  const search = document.getElementById("search");
  if (!search) return;
  const stops = [search, ...document.querySelectorAll("#instant a")];
  const at = stops.indexOf(event.target);
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && !event.ctrlKey && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    search.select();
    search.focus();
  } else if (at >= 0 && by) {
    event.preventDefault();
    stops[at + by]?.focus();
  } else if (event.key === "Escape") {
    for (const trace of document.querySelectorAll(".trace[open]")) trace.open = false;
    if (at < 0) return;
    document.getElementById("instant").replaceChildren();
    search.blur();
  }
});
