import RFB from "../novnc/core/rfb.js";
import { shareClipboard } from "./clipboard.js";
import { showFiles, upload } from "./files.js";

const status = document.getElementById("status");
const address = new URL("display", location.href);
address.protocol = address.protocol.replace("http", "ws");

const display = new RFB(document.getElementById("display"), address.href);
display.resizeSession = true;
display.qualityLevel = 9;
shareClipboard(display);

// A browser opens a tab only on a click, so a link from the window is offered in the status line.
async function offerLink() {
  const link = await (await fetch("link")).text();
  if (/^(https?|mailto):/.test(link)) {
    status.replaceChildren("Open ", Object.assign(document.createElement("a"), { href: link, target: "_blank", textContent: link }));
  } else if (link) {
    status.textContent = `It is inside the container, at ${decodeURI(link).replace(/^file:\/\//, "")}. Kindling's Terminal page can reach it.`;
  }
}

let offering;
display.addEventListener("connect", () => {
  status.textContent = "";
  offering = setInterval(offerLink, 1000);
  display.focus();
});
display.addEventListener("disconnect", () => {
  clearInterval(offering);
  status.textContent = "The connection has ended. Reload this page, or if Kindling was restarted, open its new link.";
});

document.getElementById("show-files").addEventListener("click", showFiles);
document.getElementById("files").addEventListener("close", () => display.focus());
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  upload([...event.dataTransfer.files]);
});
