// A change: its files, and their patches.

/**
 * @typedef {object} DiffLine
 * @property {string} text
 * @property {"hunk" | "old" | "new" | "same"} kind
 * @property {number} line 0 unless the tree has it.
 */

/**
 * @param {Change} change
 * @returns {DiffLine[]}
 */
function diffLines({ diff }) {
  let next = 0;
  return (diff?.replace(/\r?\n$/, "").split(/\r?\n/) ?? []).map((text) => {
    if (text[0] === "+" || text[0] === " ") return { text, kind: text[0] === "+" ? "new" : "same", line: next++ };
    if (text[0] === "@") next = Number(/\+(\d+)/.exec(text)?.[1]);
    return { text, kind: text[0] === "-" ? "old" : "hunk", line: 0 };
  });
}

/**
 * The runs of a file's new lines that the diff shows.
 * @param {Item} item
 */
function linesInDiff({ change }) {
  if (!change?.diff) return [];
  const shown = new Set(diffLines(change).map(({ line }) => line));
  return (change.lines ?? []).filter(({ start }) => shown.has(start));
}

/**
 * @param {Change} change
 * @param {Query | null} query
 */
function diffView(change, query) {
  const view = el("div.diff");
  for (const { text, kind, line } of diffLines(change)) {
    const [sign, rest] = kind === "hunk" ? ["", text] : [text[0], text.slice(1)];
    view.append(
      el(
        `div.${kind}`,
        el("span.number", line > 0 && String(line)),
        el("span", sign),
        el("span", ...marked(visible(rest), query)),
      ),
    );
  }
  return view;
}

/** @param {Change} change */
function changeLine({ status, details, named }) {
  return el(
    "p.why",
    el(`span.status.${status}`, status),
    ` ${oneLine(details)}`,
    !named && "; only counted for the agent",
  );
}

/** @param {Change} change */
function changeRow(change) {
  const parts = [el("div", pathLabel(change.path)), changeLine(change)];
  return items.get(change.path)?.file ? linked(el("a.row", ...parts), change.path) : el("div.row", ...parts);
}

/** @param {Change} change */
function hiddenLine({ hidden }) {
  return hidden > 0 && el("p.soft", `The residency's diff leaves out ${counted(hidden, "changed line")} of this file.`);
}

/** @param {Change} change */
function patchRow(change) {
  return el("div", linked(el("a.row", el("div", pathLabel(change.path))), change.path), diffView(change, null));
}

/**
 * What the change did to an open file.
 * @param {Change} change
 * @param {Query | null} query
 */
function changeView(change, query) {
  const view = el(
    "div.span",
    el("h3", el("b", "The change")),
    changeLine(change),
    hiddenLine(change),
    diffView(change, query),
  );
  view.style.borderColor = "var(--changed)";
  return view;
}
