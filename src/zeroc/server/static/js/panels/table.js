// The totals, with subtotals by label, area or page.

import { sought } from "../desk.js";
import { $, button, h, render } from "../dom.js";
import { countOf } from "../places.js";
import { state, watch } from "../state.js";

let by = "label";

function draw() {
  const names = sought();
  const perPage = () => state.pages.map((one) => [one.source, Object.fromEntries(names.map((name) => [name, countOf(name, [one])]))]);
  const line = (head, cell) => h("tr", {}, h("th", { scope: "row" }, head), names.map((name) => h("td", {}, cell(name))));
  render($("table-by"), ["label", "area", "page"].map((key) => button(`By ${key}`, () => ((by = key), draw()), { "aria-pressed": key === by })));
  render($("table-rows"), h("table", {},
    h("thead", {}, h("tr", {}, [by, ...names].map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, (by === "page" ? perPage() : state.ruled.subtotals?.[by] ?? []).map(([key, counts]) => line(key ?? "(none)", (name) => counts[name]))),
    h("tfoot", {}, line("total", (name) => countOf(name)))));
}

export function openTable() {
  draw();
  $("table").showModal();
}

watch(() => $("table").open && draw(), ["ruled"]);
