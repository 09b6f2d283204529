// The breeding grid. It shows the pictures that breeder.py sends, and reports the clicks.
const LAYOUT = `
  <style>
    .grid { display: grid; grid-template-columns: repeat(5, minmax(0, 160px)); gap: 4px; }
    .grid button { padding: 0; border: 5px solid transparent; background: none; cursor: pointer; }
    .grid button[aria-pressed=true] { border-color: #0072b2; outline: 2px solid #e69f00; }
    .grid img { display: block; width: 100%; }
    .bar button { font: inherit; padding: .3em .8em; }
    .family img { margin-right: 4px; vertical-align: middle; }
    p { font: 16px system-ui, sans-serif; margin: .5em 5px; }
  </style>
  <div class="grid"></div>
  <p class="bar">
    <button value="breed">Next generation</button>
    <button value="undo">Undo</button>
    <button value="save">Save</button>
    <span role="status"></span>
  </p>
  <p class="family"></p>`;

function render({ model, el }) {
  const root = el.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
  root.innerHTML = LAYOUT;
  const [grid, status, family] = [".grid", "[role=status]", ".family"].map((s) => root.querySelector(s));
  const [breed, undo, save] = root.querySelectorAll(".bar button");
  const image = (src, alt) => Object.assign(new Image(), { src, alt });
  let chosen = [];

  function mark() {
    [...grid.children].forEach((tile, n) => tile.setAttribute("aria-pressed", chosen.includes(n)));
    breed.disabled = save.disabled = !chosen.length;
    undo.disabled = !model.get("shown").generation;
  }

  function tile(address, n) {
    const button = document.createElement("button");
    button.append(image(address, `Picture ${n}`));
    button.onclick = () => {
      chosen = chosen.includes(n) ? chosen.filter((other) => other !== n) : [...chosen, n];
      mark();
      model.send({ action: "choose", chosen });
    };
    return button;
  }

  const SHOW = {
    shown: ({ tiles }) => { chosen = []; grid.replaceChildren(...tiles.map(tile)); mark(); },
    status: (text) => { status.textContent = text; },
    family: (line) => family.replaceChildren(
      line.length ? "Family line: " : "", ...line.map((address, n) => image(address, `Ancestor ${n}`)),
    ),
  };
  for (const [name, show] of Object.entries(SHOW)) {
    model.on(`change:${name}`, () => show(model.get(name)));
    show(model.get(name));
  }
  for (const button of [breed, undo, save]) {
    button.onclick = () => {
      model.send({ action: button.value, chosen });
      if (button === breed) { chosen = []; mark(); } // so that a double click breeds only once
    };
  }
}

export default { render };
