// A guard's steps over the graph. They are read from the page around this frame, so that a move never reloads it.
// Colour is ground truth. The model's verdict is the line: whole, struck out, or faded at a dead end.
const COLOURS = { true: "#16a34a", false: "#ef4444", null: "#d97706" };
const PACE = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 450;
const placed = new Map(nodes.map((node) => [node.id, node]));
let legs = new Map(), written = "", frameAsked = 0;

const inside = (at, id, margin) => {
  const { width, height } = graph.body.nodes[id].shape, node = placed.get(id);
  const [x, y] = [(at.x - node.x) / (width / 2 + margin), (at.y - node.y) / (height / 2 + margin)];
  return node.shape === "circle" ? Math.hypot(x, y) < 1 : Math.max(Math.abs(x), Math.abs(y)) < 1;
};

// A listed edge is followed. Any other takes the slightest bend that stays in view and clear of the nodes.
function course([from, to]) {
  const [a, b] = [placed.get(from), placed.get(to)];
  const sampled = (at) => Array.from({ length: 81 }, (_, i) => at(i / 80)).filter((p) => !inside(p, from, 2) && !inside(p, to, 3));
  const [listed] = edges.get({ filter: (edge) => edge.from === from && edge.to === to });
  if (listed?.smooth) return sampled((share) => along(listed, share));
  const bent = (bend) => sampled((t) => ({
    x: a.x + (b.x - a.x) * t + (b.y - a.y) * bend * 2 * t * (1 - t),
    y: a.y + (b.y - a.y) * t - (b.x - a.x) * bend * 2 * t * (1 - t),
  }));
  if (listed) return bent(0);
  const others = nodes.filter((node) => node !== a && node !== b);
  const [top, bottom] = [Math.min(...nodes.map((node) => node.y)) - 18, Math.max(...nodes.map((node) => node.y)) + 18];
  const room = (p) => Math.min(p.y < top || p.y > bottom ? 0 : 32, ...others.map((node) => Math.hypot(p.x - node.x, p.y - node.y)));
  return best([0.15, 0.08, 0.25, 0.35, 0.5, 0.7].flatMap((bend) => [bent(bend), bent(-bend)]), (points) => Math.min(...points.map(room)));
}

function badgePlace(points, taken) {
  const middleFirst = points.map((p, i) => [Math.abs(i - points.length * 0.3), p]).sort((a, b) => a[0] - b[0]).map(([, p]) => p);
  return best(middleFirst, (p) => Math.min(46, ...[...nodes, ...captions, ...taken].map((one) => Math.hypot(p.x - one.x, p.y - one.y))));
}

// As near the badge as there is room, and within the nodes' height, which is all that is sure to be in view.
function captionPlace(words, points, badge) {
  const heights = nodes.map((node) => node.y), away = (p) => Math.hypot(p.x - badge.x, p.y - badge.y);
  const beside = [27, -27, 50, -50].flatMap((lift) => points.map(({ x, y }) => ({ x, y: y + lift })));
  const seen = beside.filter((p) => p.y > Math.min(...heights) - 14 && p.y < Math.max(...heights) + 14 && away(p) > 26);
  const places = seen.length ? seen.sort((a, b) => away(a) - away(b)) : [{ x: badge.x, y: badge.y + 27 }];
  return roomiest(words, () => places, [...captions, ...[...legs.values()].flatMap((leg) => leg.captionAt || [])]);
}

function pill(pen, { x, y }, words, colour, size) {
  Object.assign(pen, { font: `700 ${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  const half = pen.measureText(words).width / 2 + size * 0.45;
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#fff", lineWidth: 1.5 });
  pen.beginPath();
  pen.roundRect(x - half, y - size * 0.7, 2 * half, size * 1.4, size);
  pen.fill();
  pen.stroke();
  pen.fillStyle = "#fff";
  pen.fillText(words, x, y + 1);
}

const beats = (since) => (performance.now() - since) / PACE;
// Earlier struck steps recede, so that a long search stays legible. A misjudged one never does.
const receded = (leg) => !leg.caption && [...legs.values()].slice(0, -3).includes(leg);
const within = (share) => Math.max(0, Math.min(1, share));

graph.on("beforeDrawing", (pen) => {
  for (const leg of legs.values()) {
    const points = leg.points.slice(0, Math.max(2, Math.ceil(leg.points.length * within(beats(leg.born)))));
    const struck = leg.state === "rejected" && beats(leg.born) > 1.2;
    const [before, tip] = points.slice(-2), turn = Math.atan2(tip.y - before.y, tip.x - before.x), head = struck ? 13 : 19;
    const colour = COLOURS[leg.holds], faded = leg.state === "abandoned" ? 1 - 0.72 * within(beats(leg.changed)) : 1;
    pen.save();
    Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: struck ? 3 : 7, globalAlpha: struck ? (receded(leg) ? 0.25 : 0.9) : faded });
    pen.setLineDash(struck ? [8, 7] : []);
    pen.beginPath();
    for (const p of points) if (Math.hypot(p.x - tip.x, p.y - tip.y) > head * 0.7) pen.lineTo(p.x, p.y);
    pen.stroke();
    pen.beginPath();
    pen.moveTo(tip.x, tip.y);
    for (const side of [-0.5, 0.5]) pen.lineTo(tip.x - head * Math.cos(turn + side), tip.y - head * Math.sin(turn + side));
    pen.fill();
    pen.restore();
  }
});
graph.on("afterDrawing", (pen) => {
  for (const leg of legs.values()) {
    if (beats(leg.born) < 1.2) continue;
    if (leg.state === "rejected") pill(pen, leg.badge, "No", "#334155", (receded(leg) ? 10 : 17) + 16 * (1 - within(beats(leg.born) - 1.2)));
    if (leg.caption) pill(pen, leg.captionAt, leg.caption, "#b45309", 14);
  }
});

function animate() {
  cancelAnimationFrame(frameAsked);
  graph.redraw();
  if ([...legs.values()].some((leg) => beats(leg.changed) < 2.4)) frameAsked = requestAnimationFrame(animate);
}

function follow() {
  const now = parent.document.querySelector("[data-legs]")?.dataset.legs;
  if (!now || now === written) return;
  const held = legs, time = written ? performance.now() : -Infinity; // what is there at first does not grow
  written = now;
  legs = new Map();
  for (const step of JSON.parse(now).filter(({ ends }) => ends.every((id) => placed.has(id)))) {
    const key = JSON.stringify(step.ends), old = held.get(key), points = old?.points ?? course(step.ends);
    if (points.length < 2) continue;
    const badge = old?.badge ?? badgePlace(points, [...legs.values()].filter((leg) => leg.state === "rejected").map((leg) => leg.badge));
    const captionAt = step.caption && (old?.captionAt || captionPlace(step.caption, points, badge));
    legs.set(key, { ...step, points, badge, captionAt, born: old?.born ?? time, changed: old?.state === step.state ? old.changed : time });
  }
  animate();
}
graph.redraw(); // which gives the nodes their sizes
const watcher = new MutationObserver(follow);
watcher.observe(parent.document.body, { subtree: true, childList: true, attributeFilter: ["data-legs"] });
addEventListener("pagehide", () => watcher.disconnect());
follow();
