// Keys for filing. They act on the form that has the focus, or else on the first.
{
  const forms = () => [...document.querySelectorAll("[data-filing]")];

  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
    if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const all = forms();
    const form = event.target.closest("[data-filing]") ?? all[0];
    const key = event.key.toLowerCase();
    const step = { j: 1, k: -1 }[key];
    if (!form) return;
    if (step) all[all.indexOf(form) + step]?.focus();
    else [...form.querySelectorAll("[data-keys]")].find((each) => each.dataset.keys.split(" ").includes(key))?.click();
  });
}
