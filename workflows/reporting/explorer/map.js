// Holds what the reader has chosen, and shows it beside the map.
const MOST_MATCHES = 80;
const END = 1;
const state = { word: data.asked[0] ?? 0, other: data.asked[1] ?? null, step: 0, node: null };
const foldedWords = data.words.map((word) => [folded(word.form), folded(word.lemma ?? "")]);
const stage = () => data.stages[byId("stage").value];
const pathOf = (word) => [stage().start, ...stage().words[word].bmu];
const chosenNode = () => state.node ?? stage().words[state.word].bmu[state.step];
const button = (onclick, ...children) => make("button", { onclick }, ...children);

function change(changes) {
  Object.assign(state, changes);
  // Keep the keyboard's place when the focused button is drawn anew.
  const holder = document.activeElement.closest("#steps, #node");
  show();
  holder?.querySelector("[aria-pressed=true], h2").focus();
}

function chooseWord(word) {
  change(byId("compare").checked ? { other: word } : { word, other: null, step: 0, node: null });
}

function stepTo(step) {
  const last = data.words[state.word].inputs.length;
  change({ step: Math.min(Math.max(step, 0), last), node: null });
}

function wordButtons(words) {
  const buttons = words.slice(0, MOST_MATCHES).map((word) => {
    return button(() => chooseWord(word), isolated(data.words[word].form));
  });
  return words.length > MOST_MATCHES ? [...buttons, `and ${words.length - MOST_MATCHES} more`] : buttons;
}

function showMatches() {
  const query = folded(byId("search").value);
  const typed = byId("search").value.trim().normalize();
  const rank = (i) => (data.words[i].form === typed ? 0 : foldedWords[i][0] === query ? 1 : 2);
  const found = [...data.words.keys()].filter((i) => foldedWords[i].some((text) => text.includes(query)));
  const none = "No such word. To add one, name it after wuglab explore TRIAL.";
  const buttons = wordButtons(found.sort((a, b) => rank(a) - rank(b)));
  byId("matches").replaceChildren(...(found.length ? buttons : [none]));
}

function showWord() {
  const word = data.words[state.word];
  const result = stage().words[state.word];
  const facts = [
    word.lemma && isolated(word.lemma),
    word.cell && isolated(word.cell),
    word.regular !== null && (word.regular ? "regular" : "irregular"),
    result.held_out === 1 && "held out of training",
    result.recalled ? "recalled" : "not recalled",
    result.first_epoch !== null && `first recalled at epoch ${result.first_epoch}`,
  ].filter(Boolean);
  byId("word").replaceChildren(isolated(word.form));
  byId("facts").replaceChildren(...facts.flatMap((fact, i) => [i ? " · " : "", fact]));
  const inputs = [...word.inputs, END];
  const steps = inputs.map((input, step) => {
    const element = button(() => stepTo(step), data.names[input]);
    element.setAttribute("aria-pressed", step === state.step);
    return element;
  });
  byId("steps").replaceChildren(...steps);
  const actual = inputs[state.step];
  const rows = result.expected[state.step].map(([input, strength]) => {
    const cells = [isolated(data.names[input]), make("meter", { value: strength }), strength.toFixed(2)];
    cells.push(input === actual ? "came next" : "");
    return make("tr", {}, ...cells.map((cell) => make("td", {}, cell)));
  });
  const verdict = result.hit[state.step] ? "predicted" : "not predicted";
  byId("expected").replaceChildren(
    make("p", {}, `Step ${state.step + 1}: `, isolated(data.names[actual]), ` was ${verdict}. `,
      rows.length ? "The map expected:" : "The map expected nothing."),
    make("table", {}, ...rows),
  );
}

function showNode() {
  const node = chosenNode();
  const nameOf = (each) => isolated(data.names[stage().labels[each]]);
  const words = [...data.words.keys()].filter((word) => pathOf(word).includes(node));
  const links = (heading, found = []) => {
    const buttons = found.map(([other, weight]) => {
      return button(() => change({ node: other }), nameOf(other), ` ${weight.toFixed(2)}`);
    });
    return found.length ? make("div", { className: "row" }, heading, ...buttons) : "";
  };
  byId("node").replaceChildren(
    make("h2", { tabIndex: -1 }, `Node ${node}: `, nameOf(node)),
    links("Strongest connections to:", stage().out[node]),
    links("Strongest connections from:", stage().into[node]),
    make("p", {}, `It wins in ${words.length} ${words.length === 1 ? "word" : "words"}.`),
    make("div", { className: "row wall" }, ...wordButtons(words)),
  );
}

// Returns the lines to draw, and says in words what lies over the chosen word.
function overlay() {
  const own = pathOf(state.word);
  const { lemma } = data.words[state.word];
  const lines = [];
  const said = [];
  const shared = (words) => new Set(words.flatMap(pathOf).filter((n) => n !== own[0] && own.includes(n))).size;
  const among = `of its ${new Set(own.slice(1)).size} nodes. `;
  if (byId("paradigm").checked && lemma !== null) {
    const forms = [...data.words.keys()].filter((i) => i !== state.word && data.words[i].lemma === lemma);
    lines.push(...forms.map((i) => ({ nodes: pathOf(i), colour: "#444", dashes: [], width: 1, bend: 0 })));
    said.push(`Thin lines: the ${forms.length} other forms of its paradigm, which share ${shared(forms)} ${among}`);
  }
  if (state.other !== null) {
    lines.push({ nodes: pathOf(state.other), colour: "#b84500", dashes: [7, 4], width: 2.5, bend: -0.1 });
    said.push("Dashed line: ", isolated(data.words[state.other].form), `, which shares ${shared([state.other])} ${among}`);
  }
  byId("overlay").replaceChildren(...said);
  return [...lines, { nodes: own, colour: "#004f9e", dashes: [], width: 2.5, bend: 0.06, numbered: true }];
}

function show() {
  const [appearance, legend] = colouring(byId("colouring").value, stage());
  byId("legend").replaceChildren(...legend);
  byId("epochs").value = stage().epochs;
  byId("paradigm").disabled = data.words[state.word].lemma === null;
  showWord();
  showNode();
  drawMap(byId("map"), stage(), appearance, overlay(), chosenNode());
}

function chooseNode(column, row) {
  const within = (place) => Math.min(Math.max(Math.floor(place), 0), stage().side - 1);
  change({ node: within(row) * stage().side + within(column) });
}

byId("map").onclick = (event) => {
  const scale = stage().side / byId("map").clientWidth;
  chooseNode(event.offsetX * scale, event.offsetY * scale);
};
byId("map").onkeydown = (event) => {
  const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!move) return;
  event.preventDefault();
  chooseNode((chosenNode() % stage().side) + move[0], chosenNode() / stage().side + move[1]);
};
byId("search").oninput = showMatches;
byId("search").onkeydown = (event) => {
  if (event.key === "Enter") byId("matches").querySelector("button")?.click();
};
byId("back").onclick = () => stepTo(state.step - 1);
byId("forward").onclick = () => stepTo(state.step + 1);
byId("compare").onchange = () => change({ other: null });
byId("compare").checked = state.other !== null;
byId("stage").oninput = () => change({ node: null });
byId("colouring").onchange = byId("paradigm").onchange = window.onresize = show;
Object.assign(byId("stage"), { max: data.stages.length - 1, value: data.opening });
byId("stages").hidden = data.stages.length < 2;
showMatches();
show();
