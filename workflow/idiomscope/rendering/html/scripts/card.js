// The card: a panel with every model's scores for the selected word, side by side, or with the
// whole sentence of the selected concordance line. It opens inside the row, so it covers nothing.

import { getCurrentModel, models } from "./data.js";
import { createElement, formatClasses, getElement, isolateText, joinWithDots } from "./dom.js";
import { sliceCodePoints } from "./text.js";
import {
  createSentenceInContext,
  createUserValueElements,
  formatPrediction,
  formatSource,
} from "./use_details.js";
import { createScoreElements } from "./word_scores.js";

const MARGIN = 8; // pixels between the card or the selection and the edge of the viewport

const card = getElement("card");
const cardTitle = getElement("card-title");
const cardBody = getElement("card-body");
const list = getElement("uses");

/** Return the selected word or concordance line, or null. */
export function findSelectedElement() {
  return list.querySelector('[aria-current="true"]');
}

export function hideCard() {
  card.hidden = true;
  list.after(card);
}

/** Show the card for the word of `use` at `span`, or for its whole sentence if `span` is null. */
export function showCard(use, span) {
  const selectedElement = findSelectedElement();
  const { top, bottom } = selectedElement.getBoundingClientRect();
  const title = span ? sliceCodePoints(use.text, span.start, span.end) : use.expression;
  const columns = span
    ? models.map((model) => createModelColumn(model, use, span))
    : [createSentenceColumn(use)];
  cardTitle.replaceChildren(isolateText(title ?? ""));
  cardBody.replaceChildren(...columns);
  card.hidden = false;
  const row = selectedElement.closest("li");
  if (card.parentElement === row) return;

  // The card opens on the side that has room, and the selection stays where it is on the screen.
  row.append(card);
  if (bottom < 0 || top > window.innerHeight) return;
  const restorePosition = () =>
    window.scrollBy(0, selectedElement.getBoundingClientRect().top - top);
  restorePosition();
  const fitsAbove = row.getBoundingClientRect().top - card.offsetHeight > getViewportTop();
  if (card.getBoundingClientRect().bottom > window.innerHeight && fitsAbove) {
    row.prepend(card);
    restorePosition();
  }
}

function createModelColumn(model, use, span) {
  const attributes = {
    class: formatClasses({ "model-column": true, current: model === getCurrentModel() }),
    "data-model": model.name,
  };
  const heading = createElement("h4", {}, isolateText(model.name));
  return createElement("div", attributes, heading, ...createModelOutput(model, use, span));
}

function createModelOutput(model, use, span) {
  if (!model.scoresWords) {
    return [
      createElement("p", {}, formatPrediction(use, model) || "This model has no prediction here."),
    ];
  }
  const word = model
    .getWords(use)
    .find(({ start, end }) => start === span.start && end === span.end);
  return word ? createScoreElements(word) : [createElement("p", {}, "Not scored.")];
}

/** Return the sentence of `use` between its neighbors, since a concordance line is clipped. */
function createSentenceColumn(use) {
  const source = formatSource(use);
  const details = joinWithDots([
    use.match,
    formatPrediction(use, getCurrentModel()),
    source && isolateText(source),
    ...createUserValueElements(use),
  ]);
  return createElement(
    "div",
    {},
    createElement("p", { class: "sentence", dir: "auto" }, ...createSentenceInContext(use)),
    createElement("p", { class: "muted" }, ...details),
  );
}

function getViewportTop() {
  return document.querySelector("nav").offsetHeight + MARGIN;
}

/** Put the card under the selection, and scroll as little as needed to show both. */
export function scrollCardIntoView() {
  const selectedElement = findSelectedElement();
  if (!selectedElement) return;
  const row = selectedElement.closest("li");
  if (row.lastElementChild !== card) row.append(card);
  const overflow = card.getBoundingClientRect().bottom + MARGIN - window.innerHeight;
  const headroom = selectedElement.getBoundingClientRect().top - getViewportTop();
  window.scrollBy(0, Math.min(headroom, Math.max(0, overflow)));
}

/** Scroll to the selection, if there is one, from anywhere in the page. */
export function revealSelection() {
  findSelectedElement()?.scrollIntoView({ block: "nearest" });
  scrollCardIntoView();
}
