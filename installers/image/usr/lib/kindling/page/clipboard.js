import KeyTable from "../novnc/core/input/keysym.js";

// Makes copying and pasting work across the page's edge, with Ctrl or with a Mac's Command key.
export function shareClipboard(display) {
  const isOnDisplay = (event) => event.target instanceof HTMLCanvasElement;
  let isControlDown = false;

  function pressWithControl(key, code) {
    display.sendKey(KeyTable.XK_Control_L, "ControlLeft", true);
    display.sendKey(key.codePointAt(0), code);
    display.sendKey(KeyTable.XK_Control_L, "ControlLeft", isControlDown);
  }

  display.addEventListener("clipboard", (event) => navigator.clipboard.writeText(event.detail.text));

  // A page may read the clipboard only in a paste event. noVNC would cancel that, so it never sees the key.
  let pasteKey = "v";
  function onKey(event) {
    isControlDown = event.ctrlKey;
    if (!isOnDisplay(event)) return;
    const isPaste = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === "v";
    if (isPaste || event.key === "Meta") {
      pasteKey = event.shiftKey ? "V" : "v";
      event.stopPropagation();
    } else if (event.metaKey && event.key.length === 1) {
      event.stopPropagation();
      event.preventDefault();
      if (event.type === "keydown") pressWithControl(event.key, event.code);
    }
  }
  addEventListener("keydown", onKey, true);
  addEventListener("keyup", onKey, true);

  addEventListener("paste", (event) => {
    if (document.querySelector("dialog[open]")) return;
    event.preventDefault();
    display.clipboardPasteFrom(event.clipboardData.getData("text/plain"));
    // The window must hear that the clipboard has a new owner before it is told to paste.
    setTimeout(() => pressWithControl(pasteKey, "KeyV"), 100);
  });
}
