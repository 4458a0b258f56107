// The contact sheet: a symbol's places in sections, with each group of variants as one.

import { $, button, counted, h, quiet, render, row } from "../dom.js";
import { portrait } from "../parts.js";
import { chosen, placesOf, sectionOf, selectPlace } from "../places.js";
import { set, state } from "../state.js";
import { dismiss, isDismissed, splitOff, takeIn } from "../verdicts.js";

const AT_ONCE = 120;
let start = 0; // Of the places on the sheet.
let followed = null;

/** A counted place has the number of its mark, and of its row in every export. */
function tile(place, at, current, reachable) {
  const verdict = place.verdict && (place.counted ? "accepted" : "rejected");
  const word = place.removed ? "removed" : place.fresh ? "new" : place.change || (place.added ? "added" : place.group != null && "variant");
  const kind = verdict || (place.counted ? "match" : "near miss");
  const where = place.source ?? place.earlier;
  return h("button", {
    key: at, "aria-pressed": place === current, tabindex: place === reachable ? 0 : -1, class: `${kind} ${place.counted ? "counted" : ""} ${word || ""}`,
    "aria-label": `${[kind, place.number].filter(Boolean).join(" ")}, ${[word, place.label, `score ${place.score.toFixed(2)}`, where].filter(Boolean).join(", ")}`,
    title: where, onclick: () => selectPlace(place, true),
  }, portrait(place), h("small", {}, h("b", {}, place.number), " ", h("span", {}, word || place.label || place.score.toFixed(2))));
}

function heading(place, places) {
  const { order, title } = sectionOf(place);
  if (title) return (title !== "Counted" || place !== places[0]) && h("h3", { key: title }, title);
  const group = places.filter((one) => sectionOf(one).order === order);
  const [first, out] = [group.find(({ leads }) => leads) ?? place, isDismissed(group)];
  const act = (label, action, title) => button(label, action, { title, "aria-label": `${label}: ${first.differs}` });
  return h("div", { key: order, class: "group" }, h("h3", {}, `${counted(group.length, "variant")}: ${first.differs}${out ? ", left out" : ""}`),
    out ? row(act("Look again", () => dismiss(group, false))) : row(
      act("Take in", () => takeIn(first), "Count them as this symbol"),
      act("Split off", () => splitOff(first), "Count them as a symbol of their own"),
      act("Leave out", () => dismiss(group, true), "Do not count them, and put them away")));
}

/** Those of a group that was left out are put away. */
function visible(places) {
  const groups = Map.groupBy(places.filter((place) => !sectionOf(place).title), ({ group }) => group);
  const hidden = new Set([...groups.values()].filter(isDismissed).flatMap((group) => group.slice(1)));
  return places.filter((place) => !hidden.has(place));
}

$("sheet").onkeydown = (event) => {
  const across = getComputedStyle($("sheet")).gridTemplateColumns.split(" ").length;
  const places = visible(placesOf(state.symbol));
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across, Home: -Infinity, End: Infinity }[event.key];
  if (!step || event.target.parentNode !== $("sheet")) return;
  event.preventDefault();
  const from = chosen() ? places.indexOf(chosen()) : start;
  selectPlace(places[Math.min(Math.max(from + step, 0), places.length - 1)], true);
};

export function drawSheet(name, all, current) {
  const places = visible(all);
  const index = places.indexOf(current);
  const moved = followed !== `${name} ${index}`;
  if (moved || start >= places.length) start = AT_ONCE * Math.floor(Math.max(index, 0) / AT_ONCE);
  followed = `${name} ${index}`;
  const leaf = places.slice(start, start + AT_ONCE);
  render($("sheet"), leaf.flatMap((place, at) => [
    (!at || sectionOf(place).order !== sectionOf(leaf[at - 1]).order) && heading(place, all),
    tile(place, start + at, current, leaf.includes(current) ? current : leaf[0]),
  ]));
  const pressed = $("sheet").querySelector(":scope > [aria-pressed=true]");
  if (moved && document.activeElement.parentNode === $("sheet")) pressed?.focus();
  else if (moved) pressed?.scrollIntoView({ block: "nearest" });
  const turn = (label, by) => button(label, () => ((start += by), set({ loaded: state.loaded + 1 })), { disabled: !places[start + by] });
  render($("leaves"), places.length <= AT_ONCE ? [] :
    [turn("Better", -AT_ONCE), quiet(`${start + 1} to ${Math.min(start + AT_ONCE, places.length)} of ${places.length}`), turn("Worse", AT_ONCE)]);
}
