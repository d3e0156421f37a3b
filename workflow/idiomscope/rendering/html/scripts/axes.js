// The axes of a scatter plot. An axis has `ticks`, `getPosition(value)` and `formatTick(value)`.

import { formatDecimal } from "./formatting.js";

const PADDING_FRACTION = 0.04;
const MAX_TICK_INTERVALS = 6;

/** Return an axis that maps the range of `values` to the given positions, with round ticks. */
export function createLinearAxis(values, startPosition, endPosition) {
  // Math.min(...values) would overflow the stack on a large plot.
  const min = values.reduce((a, b) => Math.min(a, b));
  const max = values.reduce((a, b) => Math.max(a, b));
  const padding = (max - min || 1) * PADDING_FRACTION;
  const low = min - padding;
  const high = max + padding;
  const step = chooseTickStep(high - low);
  const ticks = [];
  for (let multiple = Math.ceil(low / step); multiple * step <= high; multiple++) {
    ticks.push(multiple * step);
  }
  const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  return {
    ticks,
    getPosition: (value) =>
      startPosition + ((value - low) / (high - low)) * (endPosition - startPosition),
    formatTick: (value) => formatDecimal(value, decimals),
  };
}

export function createLogarithmicAxis(values, startPosition, endPosition) {
  const exponentAxis = createLinearAxis(values.map(Math.log10), startPosition, endPosition);
  return {
    ticks: exponentAxis.ticks.map((exponent) => 10 ** exponent),
    getPosition: (value) => exponentAxis.getPosition(Math.log10(value)),
    formatTick: (value) =>
      value < 0.001 ? value.toExponential(0) : String(Number(value.toPrecision(2))),
  };
}

/** Return 1, 2 or 5 times a power of ten. */
function chooseTickStep(range) {
  const power = 10 ** Math.floor(Math.log10(range / MAX_TICK_INTERVALS));
  return power * [1, 2, 5, 10].find((factor) => range / (power * factor) <= MAX_TICK_INTERVALS);
}
