// The nets on the shown page. They are traced once its matches are known.

import { call } from "./api.js";
import { model, page } from "./desk.js";
import { desk, isRuled, placesOn, statusOf } from "./places.js";
import { notify, set, state, watch } from "./state.js";

let traced = { question: null, nets: [] };
let tracing = false;

const question = () => JSON.stringify([state.key, page(), placesOn(page()).filter(({ counted }) => counted).map(({ number, box }) => [number, box])]);

/** Each is { numbers, points }. */
export const nets = () => (state.wired && traced.question === question() ? traced.nets : []);

watch(async () => {
  const isDue = state.wired && model().input === "drawing" && isRuled() && !statusOf(page()).waiting && !state.offline;
  if (tracing || !isDue || traced.question === question()) return;
  tracing = true;
  const asked = question();
  const answer = await call("page/wires", desk()).catch((error) => !error.offline && (notify(error.message, true), []));
  if (answer) traced = { question: asked, nets: answer };
  tracing = false;
  set({ loaded: state.loaded + 1 });
});
