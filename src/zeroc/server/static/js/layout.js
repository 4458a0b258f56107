// Where a graph's parts and labels go. Points are [x, y].

const turn = (a, b, c) => Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
const cross = ([a, b], [c, d]) => turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;

/** Points on a rounded rectangle for `count` parts, swapped until few of the `pairs` of indices cross. */
function placeParts(count, pairs, width, height) {
  const angles = Array.from({ length: count }, (_, at) => Math.PI * ((2 * at - 1 + (count % 2)) / count - 0.5));
  const stretched = (values, size, margin) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const share = (value) => (high - low < 0.01 ? 0.5 : (value - low) / (high - low));
    return values.map((value) => margin + share(value) * (size - 2 * margin));
  };
  const xs = stretched(angles.map(Math.cos).map((x) => Math.sign(x) * Math.abs(x) ** 0.4), width, 60);
  const ys = stretched(angles.map(Math.sin), height, 26);
  let points = xs.map((x, at) => [x, ys[at]]);
  const crossings = (places) => {
    const lines = pairs.map((pair) => pair.map((at) => places[at]));
    return lines.reduce((sum, line) => sum + lines.filter((other) => cross(line, other)).length, 0);
  };
  for (let round = 0; round < 3; round++) {
    for (let a = 1; a < count; a++) {
      for (let b = a + 1; b < count; b++) {
        const swapped = points.with(a, points[b]).with(b, points[a]);
        if (crossings(swapped) < crossings(points)) points = swapped;
      }
    }
  }
  return points;
}

/** The nearest point at which something of this size lies within the bounds. */
const within = (point, size, bounds) =>
  point.map((at, axis) => Math.min(Math.max(at, size[axis] / 2 + 3), bounds[axis] - size[axis] / 2 - 3));

/** The point along a line where a label of this size covers least of what is `taken`, and of other `lines`. */
function placeLabel(line, size, { taken, lines, bounds }) {
  const [from, to] = line;
  let best = { cost: Infinity };
  for (const shift of [0, -1, 1, -2, 2]) {
    for (const along of [0.5, 0.42, 0.58, 0.36, 0.64, 0.3, 0.7, 0.24, 0.76]) {
      const [x, y] = from.map((start, axis) => start + along * (to[axis] - start));
      const point = within([x, y + shift * (size[1] + 3)], size, bounds);
      const shared = (other, axis) =>
        Math.max(0, (size[axis] + other.size[axis]) / 2 + 2 - Math.abs(point[axis] - other.point[axis]));
      const covered = taken.reduce((sum, other) => sum + shared(other, 0) * shared(other, 1), 0);
      const diagonals = [1, -1].map((tilt) =>
        [1, -1].map((end) => [point[0] + (end * size[0]) / 2, point[1] + (end * tilt * size[1]) / 2]));
      const hidden = lines.filter((other) => other !== line && diagonals.some((one) => cross(one, other)));
      const cost = covered + 50 * hidden.length + 80 * Math.abs(shift) + 10 * Math.abs(along - 0.5);
      if (cost < best.cost) best = { cost, point };
    }
  }
  return best.point;
}

const overlap = (a, b) => [0, 1].every((axis) => Math.abs(a.point[axis] - b.point[axis]) < (a.size[axis] + b.size[axis]) / 2);

/** The lowest arrangement of parts and labels of these sizes in which none covers another, if any. */
export function arrange(parts, labels, pairs, width) {
  const lowest = parts.length < 3 ? 56 : 150;
  for (const height of parts.length > 6 || pairs.length > 15 ? [] : [lowest, 210, 270, 340]) {
    const bounds = [width, height];
    const taken = placeParts(parts.length, pairs, ...bounds).map((point, at) => ({ point: within(point, parts[at], bounds), size: parts[at] }));
    const points = taken.map(({ point }) => point);
    const lines = pairs.map((ends) => ends.map((end) => points[end]));
    lines.forEach((line, at) => taken.push({ point: placeLabel(line, labels[at], { taken, lines, bounds }), size: labels[at] }));
    if (taken.every((one, at) => !taken.slice(at + 1).some((other) => overlap(one, other)))) {
      return { height, points, labels: taken.slice(parts.length).map(({ point }) => point) };
    }
  }
}
