// The pages as thumbnails with their counts, and the progress of reading them.

import { closeDocument, colorOfSymbol, desk, page, sought, turnTo } from "../desk.js";
import { $, button, counted, h, quiet, render } from "../dom.js";
import { openBlank, openFiles } from "../open.js";
import { css } from "../parts.js";
import { thumbnailOf } from "../pictures.js";
import { countOf } from "../places.js";
import { due, isFresh, resultOf } from "../reader.js";
import { set, state, watch } from "../state.js";

const WIDTH = 96; // Of one page in the strip, so that only those in view get their pictures.

$("open").onclick = () => $("file").click();
$("file").onchange = ({ target }) => {
  openFiles([...target.files]);
  target.value = "";
};
$("new-grid").onclick = () => openBlank(22);
$("close").onclick = () => closeDocument(page().name);
$("pages").onkeydown = ({ key, target }) => {
  const next = { ArrowLeft: target.previousSibling, ArrowRight: target.nextSibling }[key];
  next?.focus();
  next?.click();
};

function thumbnail(one, at) {
  const { scrollLeft, clientWidth } = $("pages");
  const src = (at + 2) * WIDTH > scrollLeft && (at - 1) * WIDTH < scrollLeft + clientWidth && thumbnailOf(one);
  const counts = sought().map((name) => h("b", { "--symbol": css(colorOfSymbol(name)), title: name }, countOf(name, [one])));
  const result = resultOf(one);
  const picked = one.source.slice(one.name.length + 1).replaceAll("/", " ");
  const first = desk().pages[at - 1]?.name !== one.name;
  return h("button", {
    key: one.source, title: one.source, "aria-label": one.source, "aria-pressed": one === page(),
    tabindex: one === page() ? 0 : -1, class: !isFresh(one) && "stale", onclick: () => turnTo(one.source),
  },
  h("img", { src, alt: "" }),
  h("small", {}, /^\d+$/.test(picked) ? (first ? `${picked} ${one.name}` : picked) : picked || one.name),
  h("span", { class: "counts" }, result?.error ? "failed" : result ? counts : sought().length ? "…" : ""));
}

function progress() {
  const [left, all] = [due().length, desk().pages.length];
  const { upload, job, stopped } = state;
  if (upload) return [h("progress", { value: upload.share, key: "upload" }), quiet(upload.words), button("Cancel", upload.cancel)];
  if (stopped && left + desk().tasks.length) {
    return [null, quiet(`Stopped, with ${counted(left, "page")} to search.`), button("Go on", () => set({ stopped: false }))];
  }
  const several = all > 1 && sought().length > 0;
  const bar = h("progress", several ? { max: all, value: all - left, key: "pages" } : { key: "one" });
  return job ? [bar, quiet(several ? `${job} (${all - left} of ${all} done)` : job), button("Stop", () => set({ stopped: true }))] : [];
}

let shown = null;

function draw() {
  render($("pages"), desk().pages.map(thumbnail));
  render($("progress"), progress());
  $("close").disabled = !page();
  $("close").title = page() ? `Close ${page().name}` : "";
  if (shown !== desk().source) $("pages").querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  shown = desk().source;
}
watch(draw);
$("pages").onscroll = draw;
