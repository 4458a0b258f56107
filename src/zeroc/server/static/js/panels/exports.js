// Handing on the counts that are on the screen.

import { request } from "../api.js";
import { colorOfSymbol, model, page, sought } from "../desk.js";
import { $, button, counted, download, render } from "../dom.js";
import { desk, statusOf, waiting } from "../places.js";
import { notify, reporting, state, watch } from "../state.js";
import { viewer } from "./page.js";
import { openTable } from "./table.js";

const FORMATS = {
  xlsx: ["Spreadsheet", "counts.xlsx"], pdf: ["PDF", "marked.pdf"], csv: ["CSV", "counts.csv"], links: ["Links", "links.csv"],
  json: ["JSON", "counts.json"], coco: ["COCO", "coco.json"],
};

const stem = (name) => name.replace(/\.\w+(?=#|$)/, "").replaceAll(/[#/]/g, "-");

async function hand(format) {
  const colors = Object.fromEntries(sought().map((name) => [name, colorOfSymbol(name)]));
  const names = new Set(state.pages.map(({ name }) => name));
  const name = `${stem([...names][0])}${names.size > 1 ? `-and-${names.size - 1}-more` : ""}-${FORMATS[format][1]}`;
  const lacking = state.pages.filter((one) => statusOf(one).waiting || Object.keys(statusOf(one).errors).length);
  const gaps = [
    lacking.length && `${counted(lacking.length, "page")} could not be searched in full, such as ${lacking[0].source}`,
    ...state.tasks.map((task) => `${task.name} is not learned yet`),
  ].filter(Boolean);
  download(name, await (await request("page/export", { ...desk(), format, colors })).blob());
  if (gaps.length) notify(`${name} is incomplete: ${gaps.join("; ")}.`, true);
}

const picture = () => viewer.canvas.toBlob((blob) => download(`${stem(page().source)}-view.png`, blob));

watch(() => {
  const isBusy = !state.stopped && waiting().length + state.tasks.length > 0;
  const disabled = isBusy || !sought().length || !state.pages.some((one) => statusOf(one).read);
  const formats = Object.entries(FORMATS).filter(([format]) => format !== "links" || model().input === "drawing");
  render($("exports"), button("Table", openTable, { disabled: !sought().length, title: "Subtotals by label, area and page" }),
    formats.map(([format, [label]]) => button(label, reporting(() => hand(format)), { key: format, disabled })),
    button("View", picture, { key: "view", disabled: !page(), title: "The page as it is shown, as a PNG" }));
});
