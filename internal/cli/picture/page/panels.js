// The lists beside the map.

/**
 * @param {Item} item
 * @param {HTMLElement} name
 * @param {HTMLElement} [note]
 */
function itemRow(item, name, note = item.change && changeLine(item.change)) {
  return linked(el("a.row", el("div", name, el("span.number", thousands(item.tokens))), mixBar(item), note), item.path);
}

/** @param {Item} folder */
function folderPanel(folder) {
  return [
    el("p.soft", `${sizeWords(folder)}.`),
    paged(folder.children, (item) =>
      itemRow(item, item.file ? el("span", oneLine(item.name)) : el("b", `${oneLine(item.name)}/`)),
    ),
  ];
}

/** @param {Found} found */
function foundWords({ hits: files, skipped }) {
  const places = [];
  if (files.length || !skipped.length)
    places.push(`the path, shown lines or atoms of ${counted(files.length, "file")}`);
  if (skipped.length) places.push(`the path of ${counted(skipped.length, "skipped file")}`);
  return `Found in ${places.join(", and in ")}.`;
}

/**
 * @param {Found} found
 * @param {Query | null} query
 */
function foundPanel(found, query) {
  const { hits, skipped } = found;
  return [
    el("p.soft", foundWords(found)),
    paged(hits, ({ item, name }) =>
      itemRow(
        item,
        pathLabel(item.path),
        name ? el("p.why", "Defines ", el("code", ...marked(oneLine(name), query))) : undefined,
      ),
    ),
    paged(skipped, ({ path, reason }) =>
      el("div.row", el("div", pathLabel(path)), el("p.why", `Skipped: ${oneLine(reason)}`)),
    ),
    el(
      "p.soft",
      `Code that the residency does not hold was not searched: resident atoms searches the tree. ${filteredWords()}`,
    ),
  ];
}

function skippedPanel() {
  /** @type {Map<string, string[]>} */
  const byReason = new Map();
  for (const { path, reason } of residency.skipped) {
    if (!byReason.has(reason)) byReason.set(reason, []);
    byReason.get(reason)?.push(path);
  }
  const others = residency.filtered ? "other " : "";
  const summary = byReason.size
    ? `These ${others}files are outside the coverage, and are not on the map.`
    : `No ${others}file was skipped.`;
  const groups = [...byReason]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([reason, paths]) => {
      const group = el(
        "details",
        el("summary", el("b", oneLine(reason)), " ", el("span.soft", counted(paths.length, "file"))),
        paged(paths, (path) => el("div.row", el("div", pathLabel(path)))),
      );
      group.toggleAttribute("open", residency.skipped.length <= 30);
      return group;
    });
  return [el("p.soft", `${filteredWords()} ${summary}`.trim()), ...groups];
}

function headerPanel() {
  return [
    el("h2", "The intent"),
    el("pre", visible(residency.intent.replaceAll("\r\n", "\n").trim())),
    el("h2", "What the agent reads first"),
    el("pre", visible(residency.header)),
  ];
}
