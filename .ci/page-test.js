// Runs at the end of the page of `apus explain`, and leaves its verdict in the title.
const all = (selector) => [...document.querySelectorAll(selector)];
const style = (selector) => getComputedStyle(document.querySelector(selector));
const brightness = (colour) => colour.match(/[\d.]+/g).slice(0, 3).reduce((sum, part) => sum + Number(part), 0) / 765;
const isDark = matchMedia("(prefers-color-scheme: dark)").matches;

const keysAfterClicking = (name) => {
  const heading = all("#hot th").find((cell) => cell.textContent === name);
  heading.querySelector("button").click();
  return all("#hot tbody tr").map((row) => Number(row.cells[heading.cellIndex].dataset.key));
};
const isSorted = (keys, sign) => keys.length > 3 && keys.every((key, index) => index === 0 || sign * (key - keys[index - 1]) >= 0);
const lineWith = (text) => all(".line").find((line) => line.textContent.includes(text));
const [paper, ink] = [brightness(style("body").backgroundColor), brightness(style("body").color)];

const checks = {
  "the colours follow the scheme": isDark ? paper < 0.2 && ink > 0.8 : paper > 0.8 && ink < 0.2,
  "a click sorts the largest first": isSorted(keysAfterClicking("existential box"), -1),
  "a second click reverses it": isSorted(keysAfterClicking("existential box"), 1),
  "lines sort as numbers": isSorted(keysAfterClicking("line"), -1),
  "each hot line links to its source": all("#hot a").every((link) => document.querySelector(link.hash)),
  "a costly line is coloured": getComputedStyle(lineWith("let anyPair")).backgroundColor !== getComputedStyle(lineWith("let pair")).backgroundColor,
  "markup in the source stays text": all("img").length === 0 && lineWith('<img src="x">') !== undefined,
  "the chart has bars": all(".chart i").some((bar) => bar.offsetWidth > 50),
  "layouts are drawn": all(".layout i").length > 0 && all(".layout i").every((part) => part.offsetWidth > 0),
  "nothing overflows the window": document.documentElement.scrollWidth <= innerWidth,
};
const failed = Object.keys(checks).filter((name) => !checks[name]);
document.title = failed.length === 0 ? `passed in ${isDark ? "dark" : "light"}` : `not true: ${failed.join("; ")}`;
