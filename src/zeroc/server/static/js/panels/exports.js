// Handing on. The server writes the takeoff that is shown.

import { request } from "../api.js";
import { colorOfSymbol, desk, page, sought } from "../desk.js";
import { $, button, counted, download, quiet, render } from "../dom.js";
import { takeoff } from "../places.js";
import { due, isFresh, resultOf } from "../reader.js";
import { notify, reporting, state, watch } from "../state.js";
import { viewer } from "./page.js";

const FORMATS = { xlsx: ["Spreadsheet", "counts.xlsx"], csv: ["CSV", "counts.csv"], pdf: ["PDF", "marked.pdf"], json: ["JSON", "counts.json"], coco: ["COCO", "coco.json"] };

const stem = (name) => name.replace(/\.\w+(?=#|$)/, "").replaceAll(/[#/]/g, "-");
const searched = () => desk().pages.filter((one) => resultOf(one)?.key);

async function hand(format) {
  const colors = Object.fromEntries(sought().map((name) => [name, colorOfSymbol(name)]));
  const names = new Set(desk().pages.map(({ name }) => name));
  const name = `${stem([...names][0])}${names.size > 1 ? `-and-${names.size - 1}-more` : ""}-${FORMATS[format][1]}`;
  const lacking = desk().pages.filter((one) => !isFresh(one) || resultOf(one).error || Object.keys(resultOf(one).errors).length);
  download(name, await (await request("page/export", { format, colors, desk: takeoff() })).blob());
  if (lacking.length) notify(`${name} is incomplete: ${counted(lacking.length, "page")} could not be searched in full, such as ${lacking[0].source}.`, true);
}

const picture = () => viewer.canvas.toBlob((blob) => download(`${stem(page().source)}-view.png`, blob));

watch(() => {
  const waiting = !state.stopped && due().length + desk().tasks.length > 0;
  const disabled = waiting || !sought().length || !searched().length;
  render($("exports"), quiet("Export"),
    Object.entries(FORMATS).map(([format, [label]]) => button(label, reporting(() => hand(format)), { disabled })),
    button("View", picture, { disabled: !page(), title: "The page as it is shown, as a PNG" }));
});
