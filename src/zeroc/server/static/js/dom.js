// Drawing the page. Elements are patched and never rebuilt, so focus, clicks and typing survive.
// Strings only ever become text nodes, so a name cannot become markup.

export const $ = (id) => document.getElementById(id);

const SVG = ["svg", "g", "path", "line", "image"];
const HARMLESS = "button:enabled:not([tabindex='-1']), [tabindex='0']"; // No letter or arrow changes one.

/** What an element should be. `key` tells it from its siblings, and keys like --x are CSS. */
export const h = (tag, props = {}, ...children) => ({ tag, props, children: children.flat() });

/** Make an element's children so. If the focus was on one that went, a neighbour gets it. */
export function render(element, ...children) {
  const around = [];
  for (let at = document.activeElement; element.contains(at); at = at.parentNode) around.push(at);
  patchChildren(element, children.flat());
  if (!around.length || document.activeElement === around[0]) return;
  const near = around.filter((one) => one.isConnected)
    .map((one) => (one.matches(HARMLESS) ? one : one.querySelector(HARMLESS))).find(Boolean);
  (near ?? element.closest("section, dialog"))?.focus({ preventScroll: true });
}

function patchChildren(parent, children) {
  const old = new Map([...parent.childNodes].map((node) => [node.key, node]));
  const nodes = children.flatMap((child, at) => {
    if (!child && child !== 0) return [];
    const key = `${child.tag} ${child.props?.key ?? `at ${at}`}`;
    const node = old.get(key) ?? Object.assign(create(child.tag), { key, props: {} });
    old.delete(key);
    if (child.tag) patch(node, child);
    else if (node.data !== `${child}`) node.data = child;
    return [node];
  });
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  nodes.forEach((node, at) => node === parent.childNodes[at] || parent.insertBefore(node, parent.childNodes[at]));
}

const create = (tag) => !tag ? new Text()
  : SVG.includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);

function patch(node, { props, children }) {
  patchChildren(node, children);
  for (const name of Object.keys({ ...node.props, ...props })) {
    const value = props[name];
    const changed = value !== node.props[name];
    if (name === "value" || name === "checked") {
      if (changed || node !== document.activeElement) node[name] = value;
    } else if (!changed || name === "key") continue;
    else if (name.startsWith("on")) node[name] = value && ((event) => void value(event)); // False would cancel it.
    else if (name.startsWith("--")) node.style.setProperty(name, value ?? "");
    else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  node.props = props;
}

export const button = (label, onclick, props = {}) => h("button", { type: "button", onclick, ...props }, label);

/** A select that also lists its value if that is not among the `names`. If `change` gives false, that choice is barred. */
export function select(label, names, value, change, props = {}) {
  async function onchange({ target }) {
    const [option] = target.selectedOptions;
    if ((await change(option.value)) !== false) return;
    option.disabled = true;
    target.value = target.props.value;
    target.addEventListener("blur", () => (option.disabled = false), { once: true });
  }
  return h("select", { "aria-label": label, value, onchange, ...props }, [...new Set([...names, value])].map((name) => h("option", { key: name, value: name }, name)));
}

export const check = (label, checked, change, props = {}) => h("label", { class: "check" },
  h("input", { type: "checkbox", checked: Boolean(checked), onchange: ({ target }) => change(target.checked), ...props }), label);

export const field = (label, value, change, props = {}) => h("input", {
  "aria-label": label, value: value ?? "", spellcheck: "false", autocomplete: "off",
  onchange: ({ target }) => change(target.value.trim(), target), ...props,
});

export const row = (...children) => h("div", { class: "row" }, ...children);
export const quiet = (text) => h("span", { class: "quiet" }, text);
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const downloadFrom = (name, href) => Object.assign(document.createElement("a"), { href, download: name }).click();

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  downloadFrom(name, href);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Show a dialog, and give the value of the button that closed it. */
function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }));
}

/** Ask, and give the key of the chosen answer. `text` may hold elements. Cancelling gives "". */
export function question(title, text, choices, cancel = "Cancel") {
  const answer = ([value, label], at) => h("button", { value, key: value, class: !at && "primary" }, label);
  render($("question").firstElementChild,
    h("h2", { id: "question-title" }, title),
    typeof text === "string" ? h("p", {}, text) : text,
    row(...Object.entries(choices).map(answer), cancel && h("button", { value: "", formnovalidate: true }, cancel)));
  return ask($("question"));
}
