// Building elements. Strings only ever become text nodes, so a name cannot become markup.

export const $ = (id) => document.getElementById(id);

/** An element. Keys with a hyphen are attributes, keys with two are CSS variables. */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (key.includes("-")) element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...children.filter(Boolean));
  return element;
}

/** Replace an element's children, and give the focus back to the one with the same `data-key`. */
export function refill(element, children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...children.filter(Boolean));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export const options = (names, chosen) =>
  names.map((name) => new Option(name, name, false, name === chosen));

export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Show a line at the foot of the page, or hide it for "". */
export function notify(line, bad = false) {
  $("notice").hidden = !line;
  $("notice").classList.toggle("bad", bad);
  $("notice").firstChild.textContent = line;
}

/** An event handler that shows its failure. */
export const reporting = (action) => async (...values) => {
  notify("");
  try {
    await action(...values);
  } catch (error) {
    notify(error.message, true);
  }
};
