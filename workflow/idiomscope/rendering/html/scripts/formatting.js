// Numbers as the page displays them.

export function formatInteger(value) {
  return value.toLocaleString("en");
}

/** Return "1 row" or "1,200 rows". */
export function formatCount(count, noun) {
  return `${formatInteger(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Return `value` with a true minus sign, or with no sign if it rounds to zero. */
export function formatDecimal(value, decimals = 2) {
  const text = value.toFixed(decimals);
  return text.replace(/^-/, Number(text) === 0 ? "" : "−");
}

export function formatPercent(fraction) {
  if (fraction < 1e-7) return "< 0.00001%";
  if (fraction < 0.00995) return `${(100 * fraction).toPrecision(2)}%`;
  return `${(100 * fraction).toFixed(1)}%`;
}
