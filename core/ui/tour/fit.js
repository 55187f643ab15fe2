// Fits each half of a slide to the screen. It is shrunk as far as a hall can still read it. If that is not enough, it
// is set in parts, which Next and Back turn before they leave the slide.
const SMALLEST = 0.64, IN_PARTS = 0.76, MARGIN = 10;
const KEYS = { ArrowRight: 1, PageDown: 1, End: Infinity, ArrowLeft: -1, PageUp: -1, Home: -Infinity };
let place, halves, stop;

function fit(half, box) {
  const narrow = innerWidth <= 640;  // where the halves are stacked, and the page scrolls
  const height = innerHeight - box.getBoundingClientRect().top - (box.closest(".stMain")?.scrollTop ?? 0) - MARGIN;
  const fitsAt = (zoom) => {
    box.style.zoom = zoom;
    return box.getBoundingClientRect().height <= height && box.scrollWidth <= box.clientWidth + 1;
  };
  delete box.dataset.parts;
  box.style.height = "";
  half.parts = 1;
  if (fitsAt(1) || narrow) return;
  if (fitsAt(SMALLEST)) {
    let [low, high] = [SMALLEST, 1];
    while (high - low > 0.02) {
      const middle = (low + high) / 2;
      if (fitsAt(middle)) low = middle; else high = middle;
    }
    box.style.zoom = low;
    return;
  }
  const pager = 1.2 * parseFloat(getComputedStyle(document.documentElement).fontSize);
  Object.assign(box.style, { zoom: IN_PARTS, height: `${(height - pager) / IN_PARTS}px` });
  box.dataset.parts = "";
  box.dataset.parts = half.parts = Math.round(box.scrollWidth / box.clientWidth);
}

export default ({ data, parentElement }) => {
  stop?.();  // Streamlit does so only when the page is left
  if (place !== data.place) {
    place = data.place;
    halves = ["left", "right"].map((side) => ({ side, part: 0, parts: 1 }));
  }
  const boxOf = (half) => document.querySelector(`.st-key-half-${half.side}`);
  const made = (name, properties) => Object.assign(document.createElement(name), properties);
  const pagers = new Map(halves.map((half) => {
    const button = (textContent, ariaLabel, by) => made("button", { textContent, ariaLabel, onclick: () => turn(half, by) });
    const pager = made("div", { className: "sl-parts", hidden: true });
    pager.append(button("‹", "Earlier part", -1), made("span"), button("›", "Later part", 1));
    parentElement.append(pager);
    return [half, pager];
  }));

  function showPart(half) {
    const box = boxOf(half), pager = pagers.get(half);
    pager.hidden = !box || half.parts < 2;
    if (pager.hidden) return;
    half.part = Math.min(half.part, half.parts - 1);
    box.scrollLeft = half.part * box.scrollWidth / half.parts;
    pager.style.left = `${box.getBoundingClientRect().left}px`;
    pager.children[1].textContent = `Part ${half.part + 1} of ${half.parts}`;
  }

  function turn(half, by) {
    const to = Math.max(0, Math.min(half.parts - 1, half.part + by));
    if (to === half.part) return false;
    half.part = to;
    showPart(half);
    enableButtons();
    return true;
  }

  const turned = halves.filter((half) => half.side === "right" || data.leftIsNew);

  // The server greys Back on the first slide and Next on the last, but knows nothing of parts.
  function enableButtons() {
    for (const [key, remains] of [["Left", (half) => half.part > 0], ["Right", (half) => half.part < half.parts - 1]]) {
      const off = !data.leads[key] && !turned.some((half) => half.parts > 1 && remains(half));
      for (const button of document.querySelectorAll(`.st-key-${key} button`)) button.toggleAttribute("disabled", off);
    }
  }

  function move(event, by) {
    if (by && (by > 0 ? turned : [...turned].reverse()).some((half) => turn(half, by))) {
      event.stopImmediatePropagation();
      event.preventDefault();
    }
  }

  const measures = new Map();
  const measure = (box) => [innerWidth, innerHeight, box.getBoundingClientRect().top, box.clientWidth, box.scrollWidth,
    box.scrollHeight, box.textContent.length, box.dataset.parts, box.style.zoom].join();
  function look() {
    // Keys that go to a graph's frame never reach the page.
    if (document.activeElement?.tagName === "IFRAME") { document.activeElement.blur(); focus(); }
    for (const half of halves) {
      const box = boxOf(half);
      if (box && measures.get(half) === measure(box)) continue;
      if (box) fit(half, box); else half.parts = 1;
      if (box) measures.set(half, measure(box));
      const latest = box?.querySelector(".sl-latest");  // a guard's search, as it plays
      if (latest && half.parts > 1) {
        box.scrollLeft = 0;
        const { left, width } = box.getBoundingClientRect();
        half.part = Math.round((latest.getBoundingClientRect().left - left) / width);
      }
      showPart(half);
    }
    enableButtons();
  }

  const listening = new AbortController(), options = { capture: true, signal: listening.signal };
  addEventListener("keydown", (event) => {
    if (!event.altKey && !event.metaKey && !event.target.closest?.("input, textarea")) move(event, KEYS[event.key]);
  }, options);
  addEventListener("click", (event) => {
    move(event, event.target.closest?.(".st-key-Right") ? 1 : event.target.closest?.(".st-key-Left") ? -1 : 0);
  }, options);
  addEventListener("blur", () => setTimeout(look), options);
  // A slider that was dragged would keep the keys for itself.
  addEventListener("pointerup", () => setTimeout(() => document.activeElement?.closest(".stSlider") && document.activeElement.blur()), options);
  const timer = setInterval(look, 100);
  look();
  stop = () => {
    listening.abort();
    clearInterval(timer);
    pagers.forEach((pager) => pager.remove());
  };
  return () => stop();
};
