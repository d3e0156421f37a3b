// DOM helpers. The user's text enters the page only as text nodes, never as markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const serializedOptionsBySelect = new WeakMap();

export function getElement(id) {
  return document.getElementById(id);
}

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

export function createElement(tagName, attributes = {}, ...children) {
  const element = document.createElement(tagName);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

export function createSvgElement(tagName, attributes = {}, ...children) {
  const element = document.createElementNS(SVG_NAMESPACE, tagName);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

/** Return an element that keeps right-to-left `text` from reordering the text around it. */
export function isolateText(text) {
  return createElement("bdi", {}, text);
}

/** Return the truthy `parts` (nodes or strings) with a separator between each two. */
export function joinWithDots(parts) {
  return parts
    .filter(Boolean)
    .flatMap((part) => [" · ", part])
    .slice(1);
}

/** Return a `class` attribute from an object that says whether each class applies. */
export function formatClasses(conditions) {
  return Object.keys(conditions)
    .filter((name) => conditions[name])
    .join(" ");
}

/**
 * Give `select` the [value, text] pairs of `options`, and select `selectedValue`.
 * The options are rebuilt only if they changed, so that an open list is not disturbed.
 */
export function setOptions(select, options, selectedValue) {
  const serializedOptions = JSON.stringify(options);
  if (serializedOptionsBySelect.get(select) !== serializedOptions) {
    select.replaceChildren();
    for (const [value, text] of options) select.append(new Option(text, value));
    serializedOptionsBySelect.set(select, serializedOptions);
  }
  select.value = selectedValue;
}
