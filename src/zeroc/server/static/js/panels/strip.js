// The pages as thumbnails with their counts, and the progress of reading them.

import { closeDocument, colorOfSymbol, page, sought, turnTo } from "../desk.js";
import { $, button, counted, h, quiet, render } from "../dom.js";
import { openBlank, openFiles } from "../open.js";
import { css } from "../parts.js";
import { thumbnailOf } from "../pictures.js";
import { countOf, statusOf, waiting } from "../places.js";
import { reporting, set, state, watch } from "../state.js";

const MOST_COUNTS = 3; // Of more symbols, a thumbnail has the chosen one's count and the total.
const WIDTH = 96; // Of one page in the strip, so that only those in view get their pictures.

$("open").onclick = () => $("file").click();
$("file").onchange = ({ target }) => {
  openFiles([...target.files]);
  target.value = "";
};
$("new-grid").onclick = reporting(() => openBlank(22));
$("close").onclick = () => closeDocument(page().name);
$("pages").onkeydown = ({ key, target }) => {
  const next = { ArrowLeft: target.previousSibling, ArrowRight: target.nextSibling }[key];
  next?.focus();
  next?.click();
};

function thumbnail(one, at) {
  const { scrollLeft, clientWidth } = $("pages");
  const src = (at + 2) * WIDTH > scrollLeft && (at - 1) * WIDTH < scrollLeft + clientWidth && thumbnailOf(one);
  const badge = (name) => h("b", { key: name, "--symbol": css(colorOfSymbol(name)), title: name }, countOf(name, [one]));
  const total = sought().reduce((sum, name) => sum + countOf(name, [one]), 0);
  const counts = sought().length <= MOST_COUNTS ? sought().map(badge) : [sought().includes(state.symbol) && badge(state.symbol), ` of ${total}`];
  const status = statusOf(one);
  const picked = one.source.slice(one.name.length + 1).replaceAll("/", " ");
  const first = state.pages[at - 1]?.name !== one.name;
  return h("button", {
    key: one.source, title: one.source, "aria-label": one.source, "aria-pressed": one === page(),
    tabindex: one === page() ? 0 : -1, class: status.waiting && "stale", onclick: () => turnTo(one.source),
  },
  h("img", { src, alt: "" }),
  h("small", {}, /^\d+$/.test(picked) ? (first ? `${picked} ${one.name}` : picked) : picked || one.name),
  h("span", { class: "counts" }, status.error || Object.keys(status.errors).length ? "failed" : status.read ? counts : sought().length ? "…" : ""));
}

function progress() {
  const [left, all] = [waiting().length, state.pages.length];
  const { upload, stopped, tasks, ruled } = state;
  const job = tasks.length && !ruled.doing ? `Learning ${tasks[0].name}` : ruled.doing;
  if (upload) return [h("progress", { value: upload.share, key: "upload" }), quiet(upload.words), button("Cancel", upload.cancel)];
  if (stopped && left + state.tasks.length) {
    return [null, quiet(`Stopped, with ${left ? `${counted(left, "page")} to search` : `${tasks[0].name} to learn`}.`), button("Go on", () => set({ stopped: false }))];
  }
  const several = all > 1 && sought().length > 0;
  const bar = h("progress", several ? { max: all, value: all - left, key: "pages" } : { key: "one" });
  return job && !stopped ? [bar, quiet(several ? `${job} (${all - left} of ${all} done)` : job), button("Stop", () => set({ stopped: true }))] : [];
}

let shown = null;

function draw() {
  render($("pages"), state.pages.map(thumbnail));
  render($("progress"), progress());
  $("close").disabled = !page();
  $("close").title = page() ? `Close ${page().name}` : "";
  if (shown !== state.source) $("pages").querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  shown = state.source;
}
watch(draw);
$("pages").onscroll = draw;
