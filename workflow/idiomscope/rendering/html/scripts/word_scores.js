// One model's scores for one word, as the card displays them.
// In the stored columns, a `piece` is a token, and `guesses` are the top predictions.

import { isPresent, isScored } from "./data.js";
import { createElement, isolateText, joinWithDots } from "./dom.js";
import { formatDecimal, formatInteger, formatPercent } from "./formatting.js";

/** Return the elements that describe the scores of `word`. */
export function createScoreElements(word) {
  if (!isScored(word)) {
    return [createElement("p", {}, `Not scored: ${word.unscored ?? "its probability is 0"}.`)];
  }
  const factors = listProbabilityFactors(word);
  const hasSeveralFactors = factors.length > 1;
  const sharesTokens = word.shared_by > 1;

  const surprisal = createElement("b", {}, `${formatDecimal(word.surprisal)} bits`);
  const elements = [createElement("p", {}, ...joinWithDots([surprisal, formatRank(word)]))];
  if (word.has_probability) {
    // A word that is one token takes that token's rounded bits, to agree with the predictions.
    const isOneToken = word.token_bits && !hasSeveralFactors && !sharesTokens;
    const bits = isOneToken ? word.token_bits[0] : word.surprisal;
    elements.push(createElement("p", {}, `probability ${formatProbability(bits)}`));
  }
  if (sharesTokens) {
    elements.push(
      createNote(
        `Its tokens cover ${word.shared_by} words, which share the surprisal equally. Together:`,
      ),
    );
  }
  if (hasSeveralFactors) elements.push(createNote(...factors.flat()));
  if (word.windowed) elements.push(createNote("Scored in a window of the text."));
  if (word.guesses) {
    elements.push(
      createNote(word.pieces > 1 ? "Top predictions for its first token:" : "Top predictions:"),
    );
    const items = word.guesses.map((token, index) => createPredictionItem(word, token, index));
    elements.push(createElement("ol", { class: "predictions" }, ...items));
  }
  return elements;
}

function convertToProbability(bits) {
  return 2 ** -bits;
}

function formatProbability(bits) {
  return formatPercent(convertToProbability(bits));
}

function createNote(...children) {
  return createElement("p", { class: "muted" }, ...children);
}

/**
 * Return the factors of a word's probability, each as a list of nodes and strings.
 * The predictions show only the first factor.
 */
function listProbabilityFactors(word) {
  const factors = (word.token_bits ?? []).map((bits, index) => [
    index === 0 ? "= " : " × ",
    isolateText(word.piece_texts[index]),
    ` ${formatProbability(bits)}`,
  ]);
  if (isPresent(word.end_bits)) {
    factors.push([` × the word ends here ${formatProbability(word.end_bits)}`]);
  }
  if (isPresent(word.start_bits)) {
    factors.push([` ÷ a word begins ${formatProbability(word.start_bits)}`]);
  }
  return factors;
}

function formatRank(word) {
  if (isPresent(word.rank)) {
    return `rank ${formatInteger(word.rank)}${word.pieces > 1 ? " (its worst token)" : ""}`;
  }
  if (isPresent(word.rank1)) return word.rank1 ? "ranked first" : "not ranked first";
  return "";
}

function createPredictionItem(word, token, index) {
  const probability = convertToProbability(word.top_k_bits[index]);
  const item = createElement(
    "li",
    token === word.piece_texts[0] ? { class: "actual-token" } : {},
    isolateText(token),
    createElement("span", { class: "numeric" }, formatPercent(probability)),
  );
  item.style.setProperty("--bar-width", `${100 * probability}%`);
  return item;
}
