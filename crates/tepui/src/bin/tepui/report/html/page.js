"use strict";
const table = document.getElementById("shaders");
const nameFilter = document.getElementById("name");
const kindFilter = document.getElementById("show");
const titles = [...table.tHead.rows[1].cells];
const rows = [...table.tBodies[0].rows];

function filter() {
  const words = nameFilter.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const name = row.cells[0].textContent.toLowerCase();
    const isOfKind = !kindFilter.value || row.querySelector(`.${kindFilter.value}`);
    row.hidden = !(isOfKind && words.every((word) => name.includes(word)));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("count").value = `${shown} of ${rows.length} stages`;
}

function sort(column) {
  const sign = titles[column].ariaSort === "ascending" ? -1 : 1;
  for (const title of titles) title.ariaSort = null;
  titles[column].ariaSort = sign > 0 ? "ascending" : "descending";

  const collator = new Intl.Collator("en", { numeric: true });
  const number = (row) => parseFloat(row.cells[column]?.textContent.replace("∞", "Infinity"));
  const numbers = new Map(rows.map((row) => [row, number(row)]));
  const byName = (a, b) => sign * collator.compare(a.cells[0].textContent, b.cells[0].textContent);
  // LOST and GAINED rows have no numbers, and go last.
  const byNumber = (a, b) =>
    isNaN(numbers.get(a)) - isNaN(numbers.get(b)) || sign * (numbers.get(a) - numbers.get(b)) || 0;
  const sorted = document.createDocumentFragment();
  table.tBodies[0].replaceChildren();
  for (const row of [...rows].sort(column ? byNumber : byName)) sorted.append(row);
  table.tBodies[0].append(sorted);
}

titles.forEach((title, column) => title.addEventListener("click", () => sort(column)));
nameFilter.addEventListener("input", filter);
kindFilter.addEventListener("input", filter);
filter();
