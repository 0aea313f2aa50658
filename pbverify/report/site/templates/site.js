"use strict";

for (const button of document.querySelectorAll("button[data-open]")) {
  button.addEventListener("click", () => {
    const wanted = button.dataset.open;
    for (const part of document.querySelectorAll(".steps details")) part.open = wanted !== "" && part.matches(wanted);
  });
}

for (const slider of document.querySelectorAll("input[data-stops]")) {
  const stops = JSON.parse(slider.dataset.stops);
  const figure = slider.closest("figure");
  const show = () => {
    const stop = stops[slider.value];
    figure.querySelector("output").textContent = stop.text;
    slider.setAttribute("aria-valuetext", stop.text);
    figure.querySelectorAll(".dot").forEach((dot, index) => {
      [dot.style.left, dot.style.top] = stop.at[index].map((share) => `${share}%`);
    });
  };
  slider.addEventListener("input", show);
  show();
}

for (const graph of document.querySelectorAll(".graph")) {
  const edges = [...graph.querySelectorAll("path")];
  const nodes = [...graph.querySelectorAll("[data-node]")];
  const light = (chosen) => {
    const lit = new Set([chosen]);
    for (const edge of edges) {
      const ends = [edge.dataset.from, edge.dataset.to];
      if (edge.classList.toggle("lit", ends.includes(chosen))) ends.forEach((end) => lit.add(end));
    }
    for (const node of nodes) node.classList.toggle("lit", lit.has(node.dataset.node));
    graph.classList.toggle("focused", chosen !== undefined);
  };
  for (const event of ["pointerover", "focusin"]) {
    graph.parentElement.addEventListener(event, ({ target }) => light(target.closest("[data-node]")?.dataset.node));
  }
  for (const event of ["pointerleave", "focusout"]) graph.parentElement.addEventListener(event, () => light());
}
