// Lets readers sort a table by a column. A cell that begins with a number sorts by that number.
"use strict";
for (const heading of document.querySelectorAll("thead th")) {
  const body = heading.closest("table").tBodies[0];
  if (body.rows.length < 4) continue;
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.onclick = () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const number = (row) => parseFloat(text(row).replace("−", "-").replace(/,(?=\d{3})/g, ""));
    const order = (a, b) =>
      (text(a) === "–") - (text(b) === "–") ||
      sign * (number(a) - number(b) || text(a).localeCompare(text(b)));
    body.append(...[...body.rows].sort(order));
  };
}
