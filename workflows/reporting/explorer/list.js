const PARTS_AT_ONCE = 200;
const MOST_WORDS = 400;
const foldedWords = data.words.map(folded);
let room = PARTS_AT_ONCE;

// A word matches whole, or as either side of "walk → walked".
function matchingWords(query) {
  const found = new Set();
  foldedWords.forEach((word, i) => {
    if (query && word.replace(/\(\d+\)$|\d+%$/, "").split("→").includes(query)) found.add(i);
  });
  return found;
}

function wordList(heading, numbers, matches) {
  const ordered = [...numbers].sort((a, b) => matches.has(b) - matches.has(a));
  const shown = ordered.slice(0, MOST_WORDS).flatMap((number, i) => {
    const word = make("bdi", { dir: "ltr" });
    data.words[number].split(" → ").forEach((side, n) => word.append(n ? " → " : "", isolated(side)));
    return [i ? ", " : "", matches.has(number) ? make("mark", {}, word) : word];
  });
  const ending = numbers.length > MOST_WORDS ? ", …" : numbers.length ? "" : "none of the words";
  return make("p", {}, make("b", {}, `${heading} (${numbers.length}): `), ...shown, ending);
}

function partElement(part, matches) {
  const facts = make("span", { className: "quiet" }, part.facts);
  const title = make("b", {}, make("bdi", { dir: "ltr" }, part.title));
  const element = make("details", {}, make("summary", {}, title, " ", facts));
  const fill = () => element.append(...part.words.map((list) => wordList(...list, matches)));
  element.addEventListener("toggle", fill, { once: true });
  return element;
}

function showParts() {
  const query = folded(byId("search").value);
  const matches = matchingWords(query);
  const affects = (part) => part.words.some(([, some]) => some.some((word) => matches.has(word)));
  const named = (part) => folded(part.title + part.facts).includes(query);
  const found = data.parts.filter((p) => named(p) || affects(p)).sort((a, b) => named(b) - named(a));
  byId("parts").replaceChildren(...found.slice(0, room).map((p) => partElement(p, matches)));
  byId("count").textContent = `${found.length} of ${data.parts.length} ${data.what}`;
  byId("more").hidden = found.length <= room;
}

byId("search").addEventListener("input", showParts);
byId("more").addEventListener("click", () => {
  room += PARTS_AT_ONCE;
  showParts();
});
showParts();
