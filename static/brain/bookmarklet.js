// Runs on someone else's page, and hands it to the Add page. Its lines are joined into one, so
// comments stand on lines of their own. The page travels after the # of the address: that needs
// no leave from either site, and reaches no server until the person presses Add.
async function (addPage) {
  const copy = document.documentElement.cloneNode(true);
  // A copy has the ticks that the page came with, and not those that it has now.
  const boxes = "input[type=checkbox], input[type=radio]";
  const shown = document.querySelectorAll(boxes);
  copy.querySelectorAll(boxes).forEach((box, n) => box.toggleAttribute("checked", shown[n].checked));
  const unwanted = 'script:not([type="application/ld+json"]), style, svg, iframe, template, input[type=hidden], input[type=password], link:not([rel=canonical])';
  for (const each of copy.querySelectorAll(unwanted)) each.remove();
  for (const each of copy.querySelectorAll("img, source")) {
    each.removeAttribute("src");
    each.removeAttribute("srcset");
  }
  const page = { url: location.href, title: document.title, html: "<!DOCTYPE html>" + copy.outerHTML };
  const packed = new Blob([JSON.stringify(page)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const address = addPage + "#page=" + btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (address.length > 1000000) {
    alert("This page is too large to hand over. Save it as a PDF, and add that.");
  } else if (!open(address)) {
    location.href = address;
  }
}
