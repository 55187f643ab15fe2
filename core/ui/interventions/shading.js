// A reply whose tokens can be picked. Text goes in as textContent alone, so it is never read as HTML.
export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".reply");
  const signature = JSON.stringify(data.tokens);
  if (box.signature !== signature) {
    box.signature = signature;
    box.replaceChildren(...data.tokens.map(([text, chance, words], index) => {
      const token = document.createElement("span");
      token.textContent = text;
      token.title = words;
      token.dataset.index = index;
      token.className = chance === null ? "forced" : chance < 0.5 ? "doubt" : "";
      token.style.setProperty("--doubt", `${Math.round(65 * (1 - (chance ?? 1)))}%`);
      return token;
    }));
  }
  const mark = (index) => [...box.children].forEach((token, i) => token.classList.toggle("picked", i === index));
  let picked = data.picked;
  mark(picked);
  const pick = (index) => {
    picked = Math.max(0, Math.min(box.children.length - 1, index));
    mark(picked);
    setTriggerValue("picked", picked);
  };
  box.onclick = (event) => event.target.dataset.index && pick(Number(event.target.dataset.index));
  box.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) {
      event.preventDefault();
      pick(picked + step);
    }
  };
}
