// Why a place matched, or what broke.

import { button, check, h, quiet, row } from "../dom.js";
import { badge, isLit, lighting } from "../parts.js";
import { fails, termsOf } from "../terms.js";
import { confine, judge } from "../verdicts.js";

const signed = (energy) => `${energy < 0 ? "−" : "+"}${Math.abs(energy).toFixed(2)}`;

function termRow(term, place) {
  const [first, second] = term.paths.map((path) => h("span", {}, badge(place, path), path));
  const broken = fails(term, place);
  const sign = broken ? "✗" : term.energy <= 0 ? "✓" : "";
  const props = term.paths.length ? lighting(term.paths) : {};
  return h("tr", { ...props, key: term.text, class: broken ? "broken" : term.paths.length > 0 && isLit(term.paths) && "lit" },
    h("td", {}, first, ` ${term.words} `, second),
    h("td", {}, signed(term.energy), h("span", { class: "verdict", role: "img", "aria-label": broken ? "fails" : "holds" }, sign)));
}

function pose({ turn, size, mirrored }) {
  const degrees = Math.round(turn) % 360;
  const words = [degrees && `turned ${degrees}°`, mirrored && "mirrored", size && Math.abs(size - 1) > 0.03 && `size ${size.toFixed(2)}`];
  return words.filter(Boolean).map((one) => `, ${one}`).join("");
}

export function why(place) {
  const verdict = place.verdict && row(
    quiet(place.added ? "You added it." : `You ${place.counted ? "accepted" : "rejected"} it.`),
    button("Withdraw", () => judge(place, null)),
    check("Learn from it", !place.verdict.alone, (teaches) => confine(place.verdict, !teaches)),
    place.unmet && quiet(`It holds here, but taught nothing: ${place.unmet}.`));
  if (place.added) return [verdict];
  const pair = (tag, ...cells) => h("tr", {}, cells.map((cell) => h(tag, {}, cell)));
  const terms = termsOf(place).sort((a, b) => fails(b, place) - fails(a, place));
  return [
    verdict,
    h("p", {}, h("b", {}, [place.number ? `No. ${place.number}` : "Not counted", place.label].filter(Boolean).join(", ")), `: score ${place.score.toFixed(2)}${pose(place)}`),
    place.broken && h("p", { class: "note bad" }, `${place.broken.slice(0, 3).join("; ")}.`),
    h("table", {},
      h("thead", {}, pair("th", "Term", "Energy")),
      h("tbody", {}, terms.map((term) => termRow(term, place))),
      h("tfoot", {}, pair("td", "Sum (lower is better)", signed(place.energy)))),
  ];
}
