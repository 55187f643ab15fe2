// Saves a figure as SVG or PNG. Its HTML, which core/views has escaped, is laid out on an unseen white sheet and traced
// as plain shapes and text. A foreignObject would be less code, but drawing programs and LaTeX's converters drop it.
const PNG_SCALE = 3, LONGEST_SIDE = 16000;
const round = (value) => (typeof value === "number" ? +value.toFixed(2) : value);

function shape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) if (value != null) made.setAttribute(key, round(value));
  made.append(...children);
  return made;
}

// Any CSS colour as it looks on white, in the one notation that every program reads.
const swatch = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
function onWhite(colour, opacity = 1) {
  for (const [fillStyle, globalAlpha] of [["#fff", 1], [colour, +opacity]]) Object.assign(swatch, { fillStyle, globalAlpha }).fillRect(0, 0, 1, 1);
  return "#" + [...swatch.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((part) => part.toString(16).padStart(2, "0")).join("");
}

const dashes = (style, width) => ({ dashed: `${3 * width} ${2 * width}`, dotted: `${width} ${1.5 * width}` })[style];
const rule = (x1, y1, x2, y2, colour, width, style) =>
  shape("line", { x1, y1, x2, y2, stroke: onWhite(colour), "stroke-width": width, "stroke-dasharray": dashes(style, width) });

function* boxes(element, style) {
  for (const { x, y, width, height, right, bottom } of element.getClientRects()) {
    const radius = parseFloat(style.borderRadius) * (style.borderRadius.includes("%") ? height / 100 : 1);
    const box = { x, y, width, height, rx: Math.min(radius, height / 2, width / 2) || null };
    const fill = onWhite(style.backgroundColor, style.opacity);
    if (fill !== "#ffffff") yield shape("rect", { ...box, fill });
    const sides = { Top: [x, y, right, y], Bottom: [x, bottom, right, bottom], Left: [x, y, x, bottom], Right: [right, y, right, bottom] };
    const edge = (side) => [style[`border${side}Color`], parseFloat(style[`border${side}Width`]), style[`border${side}Style`]];
    const drawn = Object.keys(sides).filter((side) => edge(side)[1]);
    if (drawn.length < 4) yield* drawn.map((side) => rule(...sides[side], ...edge(side)));
    else {
      const [colour, thickness, kind] = edge("Top");
      yield shape("rect", { ...box, fill: "none", stroke: onWhite(colour), "stroke-width": thickness, "stroke-dasharray": dashes(kind, thickness) });
    }
  }
}

function* words(node, style) {
  const range = new Range(), lines = [];
  for (const { segment, index } of new Intl.Segmenter().segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const box = [...range.getClientRects()].findLast((one) => one.width), line = lines.at(-1), blank = !segment.trim();
    if (!box) continue;
    if (line && Math.abs(line.top - box.top) < box.height / 2) {
      line.text += blank ? " " : segment;
      if (!blank) [line.left, line.right] = [Math.min(line.left, box.left), Math.max(line.right, box.right)];
    } else if (!blank) lines.push({ ...box.toJSON(), text: segment });
  }
  const font = { "font-size": parseFloat(style.fontSize), "font-weight": style.fontWeight, "font-style": style.fontStyle, "font-family": style.fontFamily };
  swatch.font = `${style.fontSize} ${style.fontFamily}`;
  const ascent = swatch.measureText("x").fontBoundingBoxAscent;
  for (const { left, right, top, text } of lines) {
    const y = top + ascent, shown = text.trimEnd().replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");  // XML can hold none of these
    yield shape("text", { x: left, y, ...font, fill: onWhite(style.color), textLength: right - left }, style.textTransform === "uppercase" ? shown.toUpperCase() : shown);
    const lift = { underline: 3, "line-through": -ascent / 3 }[style.textDecorationLine];
    if (lift) yield rule(left, y + lift, right, y + lift, style.textDecorationColor, 1, style.textDecorationStyle);
  }
}

// Our own paths hold straight lines alone. Their points are moved, since scaling them would stretch their strokes.
function path(element, style) {
  const matrix = element.getScreenCTM(), paint = (colour) => (colour === "none" ? colour : onWhite(colour));
  const d = element.getAttribute("d").replace(/(-?[\d.]+) (-?[\d.]+)/g, (_, x, y) => {
    const point = new DOMPoint(+x, +y).matrixTransform(matrix);
    return `${round(point.x)} ${round(point.y)}`;
  });
  const copied = ["fill-opacity", "stroke-opacity", "stroke-width", "stroke-dasharray"].map((name) => [name, style.getPropertyValue(name).replaceAll("px", "")]);
  return shape("path", { d, fill: paint(style.fill), stroke: paint(style.stroke), ...Object.fromEntries(copied) });
}

// A graph is painted on a canvas. It is painted once more, and each stroke of the pen is written down.
function graph(frame) {
  const canvas = frame.contentDocument.querySelector("canvas"), pen = canvas.getContext("2d"), drawn = [];
  let d = "";
  const trace = (letter) => (...numbers) => (d += (d || letter === "M" ? letter : `M${numbers.slice(0, 2).map(round)}${letter}`) + numbers.map(round).join(" "));
  const put = (name, attributes, ...children) => {
    const { a, b, c, d, e, f } = pen.getTransform();
    drawn.push(shape(name, { ...attributes, opacity: pen.globalAlpha, transform: `matrix(${[a, b, c, d, e, f]})` }, ...children));
  };
  const listeners = {
    clearRect: () => (drawn.length = 0),
    beginPath: () => (d = ""),
    closePath: () => (d += d && "Z"),
    moveTo: trace("M"),
    lineTo: trace("L"),
    quadraticCurveTo: trace("Q"),
    bezierCurveTo: trace("C"),
    arc(x, y, r, from, to, backwards) {
      const at = (angle) => [x + r * Math.cos(angle), y + r * Math.sin(angle)];
      if (to < from && !backwards) to += 2 * Math.PI;
      trace("L")(...at(from));
      for (const angle of [(from + to) / 2, to]) trace("A")(r, r, 0, 0, +!backwards, ...at(angle));
    },
    roundRect: (x, y, w, h) => (d += `M${x + h / 2} ${y}h${w - h}a1 1 0 0 1 0 ${h}h${h - w}a1 1 0 0 1 0 ${-h}Z`),  // ours are all pills
    fill: () => put("path", { d, fill: onWhite(pen.fillStyle) }),
    stroke: () => put("path", { d, fill: "none", stroke: onWhite(pen.strokeStyle), "stroke-width": pen.lineWidth, "stroke-dasharray": pen.getLineDash().join(" ") || null }),
    fillText(text, x, y, most) {
      const { width, alphabeticBaseline } = pen.measureText(text), [, bold, size] = pen.font.match(/(bold |[6-9]00 )?([\d.]+)px/);
      const place = { x, y: y - alphabeticBaseline, "text-anchor": pen.textAlign === "center" ? "middle" : null, textLength: width > most ? most : null };
      put("text", { ...place, "font-size": size, "font-weight": bold && "bold", fill: onWhite(pen.fillStyle) }, text);
    },
  };
  Object.assign(pen, listeners);
  frame.contentWindow.repaint();
  const { x, y } = frame.getBoundingClientRect();
  return shape("g", { transform: `translate(${x} ${y}) scale(${canvas.clientWidth / canvas.width})` }, ...drawn);
}

// The page's own chart loads Plotly. Its theme is dropped.
async function plotly(slot) {
  for (let waited = 0; !window.Plotly && waited < 300; waited++) await new Promise((done) => setTimeout(done, 100));
  const { data, layout } = JSON.parse(slot.dataset.plotly), axis = { automargin: true, gridcolor: "#e2e8f0", title: { standoff: 10 } };
  const paper = { paper_bgcolor: "#fff", plot_bgcolor: "#fff", font: { family: "Arial, Helvetica, sans-serif", size: 14, color: "#0f172a" } };
  if (data[0]?.type === "table") slot.closest(".sl-sheet").style.width = "1100px";
  const size = { format: "svg", width: slot.clientWidth, height: layout.height, imageDataOnly: true };
  const svg = await window.Plotly.toImage({ data, layout: { ...layout, ...paper, template: { layout: { xaxis: axis, yaxis: axis } } } }, size);
  slot.style.height = `${layout.height}px`;
  slot.drawn = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
}

function* traced(element) {
  if (!element.checkVisibility() && getComputedStyle(element).display !== "contents") return;
  const style = getComputedStyle(element), turn = parseFloat(style.rotate);
  if (turn) {
    element.style.rotate = "none";
    const { right, top } = element.getBoundingClientRect();
    return yield shape("g", { transform: `rotate(${turn} ${right} ${top})` }, ...traced(element));
  }
  const { x, y } = element.getBoundingClientRect();
  if (element.drawn) return yield shape("g", { transform: `translate(${x} ${y})` }, ...element.drawn.children);
  if (element.localName === "iframe") return yield graph(element);
  if (element.localName === "path") return yield path(element, style);
  yield* boxes(element, style);
  for (const child of element.childNodes) yield* child instanceof Text ? words(child, style) : traced(child);
}

async function picture(html) {
  const sheet = Object.assign(document.createElement("div"), { className: "sl-sheet", inert: true, innerHTML: html });
  for (const fold of sheet.querySelectorAll("details:not(.sl-raw)")) fold.open = true;
  const loaded = [...sheet.querySelectorAll("iframe")].map((frame) => {
    frame.sandbox.add("allow-same-origin");  // as st.iframe has it
    return new Promise((done) => (frame.onload = done));
  });
  document.body.append(sheet);
  for (const sign of sheet.querySelectorAll(":empty")) {  // words that CSS draws have no place that can be measured
    const drawn = sign.dataset.ref ?? getComputedStyle(sign, "::after").content.match(/^"(.+)"$/)?.[1];
    if (drawn) [sign.textContent, sign.dataset.spelled] = [drawn, ""];
  }
  try {
    await Promise.all([...loaded, ...[...sheet.querySelectorAll("[data-plotly]")].map(plotly)]);
    Object.assign(sheet.style, { left: 0, zIndex: -1 });  // it is gone again before the browser next paints
    const [width, height] = [sheet.scrollWidth, sheet.scrollHeight], svg = shape("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "Arial, Helvetica, sans-serif" });
    svg.setAttributeNS("http://www.w3.org/XML/1998/namespace", "xml:space", "preserve");
    for (const part of [shape("rect", { width, height, fill: "#ffffff" }), ...traced(sheet)]) svg.append(part);
    return { width, height, blob: new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }) };
  } finally {
    sheet.remove();
  }
}

async function png({ width, height, blob }) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  await image.decode();
  const scale = Math.min(PNG_SCALE, LONGEST_SIDE / height, LONGEST_SIDE / width), canvas = new OffscreenCanvas(width * scale, height * scale);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

export default function ({ data, parentElement }) {
  const fault = parentElement.querySelector("[role=alert]");
  for (const button of parentElement.querySelectorAll("button")) {
    button.onclick = async () => {
      const kind = button.textContent.toLowerCase();
      try {
        const made = await picture(data.html), href = URL.createObjectURL(kind === "png" ? await png(made) : made.blob);
        Object.assign(document.createElement("a"), { href, download: `${data.stem}.${kind}` }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
        fault.textContent = "";
      } catch (error) {
        fault.textContent = `This browser could not make the file: ${error.message}`;
      }
    };
  }
}
