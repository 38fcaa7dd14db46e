// Sorts the table of hot lines by the column that is clicked: largest first, then the other way round.
for (const heading of document.querySelectorAll("#hot th")) {
  heading.addEventListener("click", () => {
    const descends = heading.ariaSort !== "descending";
    for (const other of heading.parentElement.children) other.ariaSort = null;
    heading.ariaSort = descends ? "descending" : "ascending";
    const compare = (a, b) => ("key" in a.dataset ? a.dataset.key - b.dataset.key : a.textContent.localeCompare(b.textContent));
    const body = document.querySelector("#hot tbody");
    const cell = (row) => row.cells[heading.cellIndex];
    body.append(...[...body.rows].sort((a, b) => compare(cell(a), cell(b)) * (descends ? -1 : 1)));
  });
}
