// The Add page: files that are dropped, photos taken one after another, and a page handed over.
{
  const form = document.querySelector("[data-add]");
  const drop = form.querySelector("[data-drop]");
  const input = drop.querySelector("input");
  const camera = form.querySelector("[data-camera] input");
  const isPhoto = (file) => file.type.startsWith("image/") || /\.hei[cf]$/i.test(file.name);
  let chosen = [];

  function choose(files) {
    chosen = files;
    const all = new DataTransfer();
    for (const file of chosen) all.items.add(file);
    input.files = all.files;
    const photos = chosen.filter(isPhoto).length;
    form.querySelector("[data-chosen]").replaceChildren(...chosen.map(listed));
    form.classList.toggle("has-files", chosen.length > 0);
    form.querySelector("[data-caption]").hidden = !photos && !form.elements.caption.value;
    form.querySelector("[data-together]").hidden = photos < 2;
    // So that what is typed with a photo goes into its caption.
    form.querySelector("[data-typed]").hidden = photos > 0 && !form.elements.text.value;
    form.querySelector("[data-camera] span").textContent = photos ? "Take another photo" : "Take a photo";
  }

  function listed(file) {
    const row = document.querySelector("#chosen-file").content.firstElementChild.cloneNode(true);
    row.querySelector("span").textContent = file.name;
    const remove = row.querySelector("button");
    remove.setAttribute("aria-label", `Leave out ${file.name}`);
    remove.addEventListener("click", () => {
      if (file.isPage) form.elements.url.value = "";
      choose(chosen.filter((each) => each !== file));
    });
    return row;
  }

  input.addEventListener("change", () => choose([...chosen, ...input.files]));
  camera.addEventListener("change", () => {
    const taken = [...camera.files];
    camera.value = "";
    choose([...chosen, ...taken]);
  });

  // The whole page takes files: after a near miss, the browser would open the file instead.
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drop.classList.add("over");
  });
  document.addEventListener("dragleave", () => drop.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    drop.classList.remove("over");
    choose([...chosen, ...event.dataTransfer.files]);
  });

  // See bookmarklet.js. The page is only ever a file here, and is never shown or run.
  async function takePage(packed) {
    history.replaceState(history.state, "", location.pathname + location.search);
    const notice = document.querySelector("[data-page]");
    notice.hidden = false;
    try {
      const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
      const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
      const { url, title, html } = await new Response(unpacked).json();
      const file = new File([html], `${title.replaceAll(/[\\/]/g, " ").slice(0, 80) || "Page"}.html`, { type: "text/html" });
      file.isPage = true;
      form.elements.url.value = /^https?:/.test(url) ? url : "";
      notice.textContent = `Ready to add ${url}`;
      choose([file]);
      form.querySelector("button.primary:not([type])").focus();
    } catch {
      notice.textContent = "The page did not arrive whole. Save it as a PDF, and add that.";
      notice.classList.add("error");
    }
  }

  choose([...input.files]);
  if (location.hash.startsWith("#page=")) takePage(location.hash.slice("#page=".length));
}
