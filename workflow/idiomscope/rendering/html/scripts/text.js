// Text normalization for searching and sorting, and slicing by stored offsets.

const APOSTROPHES = "’‘ʼʻʹ`´′";
const ARABIC_AND_PERSIAN_DIGITS = "٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹";
const REPLACEMENTS = new Map([
  ...Array.from(APOSTROPHES, (apostrophe) => [apostrophe, "'"]),
  ...Array.from(ARABIC_AND_PERSIAN_DIGITS, (digit, index) => [digit, String(index % 10)]),
  ["ي", "ی"],
  ["ى", "ی"],
  ["ك", "ک"],
  ["ة", "ه"],
  ["ە", "ه"],
  ["ٱ", "ا"],
  ["ـ", ""],
  ["œ", "oe"],
  ["æ", "ae"],
  ["ß", "ss"],
  ["ø", "o"],
  ["ł", "l"],
  ["đ", "d"],
  ["ı", "i"],
  ["ς", "σ"],
]);
// A character that has a replacement, or else a combining mark or format character to remove.
const REPLACED_CHARACTER = new RegExp(
  `[${[...REPLACEMENTS.keys()].join("")}]|[\\p{Mn}\\p{Cf}]`,
  "gu",
);
const ZERO_WIDTH_NON_JOINER = "\u200c";
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}']*/gu;
const SURROGATE = /[\ud800-\udfff]/;
const STARTS_RIGHT_TO_LEFT = /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;

/** Return `text` without case, accents, invisible joiners or variant forms of letters. */
export function normalizeText(text) {
  return text
    .normalize("NFD")
    .toLowerCase()
    .replace(REPLACED_CHARACTER, (character) => REPLACEMENTS.get(character) ?? "");
}

/** Return the string in which a normalized query is looked for. */
export function buildSearchText(text) {
  if (!text.includes(ZERO_WIDTH_NON_JOINER)) return normalizeText(text);
  // In a Persian query, a non-joiner may be typed, omitted, or typed as a space.
  return normalizeText(`${text}\n${text.replaceAll(ZERO_WIDTH_NON_JOINER, " ")}`);
}

export function listNormalizedWords(text) {
  return normalizeText(text).match(WORD) ?? [];
}

/** Slice `text` by stored offsets, which count code points, whereas strings count UTF-16 units. */
export function sliceCodePoints(text, start, end) {
  if (!SURROGATE.test(text)) return text.slice(start, end);
  return Array.from(text).slice(start, end).join("");
}

/**
 * Split `text`, from `start` to `end`, at the sorted `spans`.
 * Return the text between the spans at the even indices, and `wrapSpan(spanText, span)` at the odd
 * ones. A span that overlaps an earlier one is skipped.
 */
export function wrapSpans(text, spans, wrapSpan, start = 0, end = undefined) {
  const parts = [];
  let position = start;
  for (const span of spans) {
    if (span.start < position) continue;
    parts.push(sliceCodePoints(text, position, span.start));
    parts.push(wrapSpan(sliceCodePoints(text, span.start, span.end), span));
    position = span.end;
  }
  parts.push(sliceCodePoints(text, position, end));
  return parts;
}

export function isRightToLeft(text) {
  return STARTS_RIGHT_TO_LEFT.test(text);
}
