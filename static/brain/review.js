// The review screen: one active change, its passages lit, keys, and drafts that survive a reload.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const active = () => document.querySelector(".change.active");

function activate(card, { focus = true } = {}) {
  const id = card.dataset.operation;
  active()?.classList.remove("active");
  card.classList.add("active");
  history.replaceState(null, "", `${card.closest("[data-review]").dataset.review}?at=${id}`);
  if (focus) {
    card.focus({ preventScroll: true });
    card.scrollIntoView({ block: "nearest" });
  }
  for (const mark of all("mark")) mark.classList.toggle("on", mark.dataset.operations.includes(id));
  const panel = document.querySelector(".evidence");
  const first = panel.querySelector("mark.on");
  if (!first) return;
  const nearTop = first.offsetTop < panel.clientHeight / 2;
  panel.scrollTop = nearTop ? 0 : first.offsetTop - panel.clientHeight / 4;
}

// An open editor is what gets accepted, so closing it must put the proposed wording back.
function setEditing(card, open) {
  const editor = card.querySelector("[data-editor]");
  editor.open = open;
  card.querySelector("[data-edit] span").textContent = open ? "Cancel edit" : "Edit";
  if (!open) for (const field of all("[data-proposed]", editor)) field.value = field.dataset.proposed;
}

const draftFields = (card) => all("[data-proposed], [name=keep], [name=reason]", card);

function saveDraft(card) {
  const values = draftFields(card).map((f) => (f.type === "checkbox" ? f.checked : f.value));
  sessionStorage.setItem(card.dataset.operation, JSON.stringify(values));
}

function restoreDraft(card) {
  if (!card.matches(".pending")) return sessionStorage.removeItem(card.dataset.operation);
  const values = JSON.parse(sessionStorage.getItem(card.dataset.operation)) ?? [];
  draftFields(card).forEach((field, n) => {
    if (n < values.length) field[field.type === "checkbox" ? "checked" : "value"] = values[n];
  });
  const button = card.querySelector("[data-edit]");
  if (!button) return;
  button.hidden = false;
  setEditing(card, all("[data-proposed]", card).some((f) => f.value !== f.dataset.proposed));
}

function start() {
  all(".change").forEach(restoreDraft);
  if (active()) activate(active());
  else document.querySelector("[data-next]")?.focus();
}

function undoLast() {
  const buttons = all("[data-decided]").sort((a, b) => b.dataset.decided - a.dataset.decided);
  buttons[0]?.click();
}

function step(by) {
  const cards = all(".change");
  const next = cards[cards.indexOf(active()) + by];
  if (next) activate(next);
}

function keyWhileTyping(event, card) {
  const editing = event.target.matches("[data-proposed]");
  if (event.key === "Escape") {
    if (editing) card.querySelector("[data-edit]").click();
    card.focus();
  } else if (event.key === "Enter" && event.target.name === "reason") {
    card.querySelector("[value=reject]").click();
  } else if (event.key === "Enter" && editing && (event.ctrlKey || event.metaKey)) {
    card.querySelector("[data-accept]")?.click();
  }
}

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.isComposing) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) {
    const card = event.target.closest(".change");
    if (card) keyWhileTyping(event, card);
    return;
  }
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || !/^[aerjku]$/.test(key)) return;
  event.preventDefault();
  if (key === "u") undoLast();
  else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else active()?.querySelector(`[data-key=${key}]`)?.click();
});

document.addEventListener("click", ({ target }) => {
  const card = target.closest(".change");
  if (!card || !target.closest("[data-edit]")) return;
  const open = !card.querySelector("[data-editor]").open;
  setEditing(card, open);
  saveDraft(card);
  const field = card.querySelector("[data-proposed]");
  if (open && field) {
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  }
});

document.addEventListener("focusin", ({ target }) => {
  const card = target.closest(".change");
  if (card && card !== active()) activate(card, { focus: false });
});

document.addEventListener("input", ({ target }) => {
  const card = target.closest(".change");
  if (card) saveDraft(card);
});

document.addEventListener("htmx:afterSettle", start);
start();
