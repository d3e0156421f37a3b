// Saving and copying the files that ../downloads.py embeds, and printing.

import { createElement, getElement } from "./dom.js";
import { readFile } from "./embedded.js";

const OBJECT_URL_LIFETIME_MS = 60_000;
const OUTCOME_DISPLAY_MS = 2500;

function saveUrl(fileName, url) {
  createElement("a", { href: url, download: fileName }).click();
}

export function saveBlob(fileName, blob) {
  const url = URL.createObjectURL(blob);
  saveUrl(fileName, url);
  setTimeout(() => URL.revokeObjectURL(url), OBJECT_URL_LIFETIME_MS);
}

/** Copy `text` to the clipboard, and briefly show the outcome on `button`. */
async function copyText(button, text) {
  try {
    await navigator.clipboard.writeText(text);
    button.dataset.outcome = "copied";
  } catch {
    button.dataset.outcome = "blocked by the browser";
  }
  setTimeout(() => delete button.dataset.outcome, OUTCOME_DISPLAY_MS);
}

/** Save or copy what the data attribute of the clicked button names. */
export async function handleDownloadClick({ target: button }) {
  const { save, copy, copyFrom, saveImage } = button.dataset;
  if (save) saveBlob(save, await readFile(save).blob());
  if (copy) await copyText(button, await readFile(copy).text());
  // biome-ignore lint/performance/useDomNodeTextContent: the rendered text has the paragraph breaks
  if (copyFrom) await copyText(button, getElement(copyFrom).innerText);
  if (saveImage) saveUrl(saveImage, button.closest("figure").querySelector("img").src);
}

/** Open the collapsed tables until printing has finished. */
export function openTablesForPrinting() {
  const collapsedTables = document.querySelectorAll("details.table:not([open])");
  for (const table of collapsedTables) table.open = true;
  const collapseTables = () => {
    for (const table of collapsedTables) table.open = false;
  };
  window.addEventListener("afterprint", collapseTables, { once: true });
}
