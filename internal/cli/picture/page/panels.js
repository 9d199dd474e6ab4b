
// The lists beside the map.

/** @param {Item} item */
function evidenceRow(item) {
  const shown = (item.file?.spans ?? []).filter((span) => span.form !== "tombstone");
  const lines = shown.reduce((sum, span) => sum + span.end - span.start + 1, 0);
  const head = el("div", pathLabel(item.path), el("span.number", counted(lines, "line")));
  return linked(el("a.row", head, mixBar(item), whyLine(reasonsOf(item), 2)), item.path);
}

/** @param {Place} place */
function placeRow({ path, start, end, name }) {
  return linked(el("a.row", el("div", pathLabel(path), el("span.number", `${start}–${end}`)), el("code.soft", oneLine(name))), path, start);
}

/** @param {Residency["mentions"][number]} mention */
function mentionRow({ name, lines, hidden }) {
  return el("div.row", el("div", el("code", oneLine(name)),
    el("span.number", lines ? `${thousands(lines - hidden)} of ${counted(lines, "line")} shown` : "on no line")));
}

function evidencePanel() {
  const evidence = fileItems.filter(hasEvidence), { mentions, first, absent } = residency;
  const { places, title } = pointers;
  // Few enough that the pointers start on the first screen.
  const fewRows = 4;
  const views = [evidence.length ? paged(evidence, evidenceRow, places.length ? fewRows : pageRows) : el("p.soft", "No code is shown for this intent.")];
  if (places.length) views.push(el("h2", title), el("p.soft", "The agent has their refs, and not their code."), paged(places, placeRow, fewRows));
  for (const account of residency.accounts ?? []) {
    const [heading, ...legend] = account.title.split(". ");
    views.push(el("h2", heading), el("p.soft", legend.join(". ")), el("pre", visible(account.lines.join("\n"))));
  }
  if (first.length > 1) views.push(el("h2", "Read first"), paged(first, placeRow));
  if (absent) views.push(el("h2", "Words that no resident file holds"), el("p", el("code", absent.map(oneLine).join(" "))));
  if (mentions.length) views.push(el("h2", changedLines ? "Names in the intent or the change" : "Names in the intent"), paged(mentions, mentionRow));
  return views;
}

/**
 * @param {Item} item
 * @param {HTMLElement} name
 */
function itemRow(item, name) {
  return linked(el("a.row", el("div", name, el("span.number", thousands(item.tokens))), mixBar(item)), item.path);
}

/** @param {Item} folder */
function folderPanel(folder) {
  return [
    el("p.soft", `${sizeWords(folder)}.`),
    paged(folder.children, (item) => itemRow(item, item.file ? el("span", oneLine(item.name)) : el("b", `${oneLine(item.name)}/`))),
  ];
}

/** @param {Found} found */
function foundWords({ files, skipped }) {
  const places = [];
  if (files.length || !skipped.length) places.push(`the path, shown lines or atoms of ${counted(files.length, "file")}`);
  if (skipped.length) places.push(`the path of ${counted(skipped.length, "skipped file")}`);
  return `Found in ${places.join(", and in ")}.`;
}

/** @param {Found} found */
function foundPanel(found) {
  const { files, skipped } = found;
  return [
    el("p.soft", foundWords(found)),
    paged(files, (item) => itemRow(item, pathLabel(item.path))),
    paged(skipped, ({ path, reason }) => el("div.row", el("div", pathLabel(path)), el("p.why", `Skipped: ${oneLine(reason)}`))),
    el("p.soft", `Code that the residency does not hold was not searched: resident atoms searches the tree. ${filteredWords()}`),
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
  const summary = byReason.size ? `These ${others}files are outside the coverage, and are not on the map.` : `No ${others}file was skipped.`;
  const groups = [...byReason].sort((a, b) => b[1].length - a[1].length).map(([reason, paths]) => {
    const group = el("details", el("summary", el("b", oneLine(reason)), " ", el("span.soft", counted(paths.length, "file"))),
      paged(paths, (path) => el("div.row", oneLine(path))));
    group.toggleAttribute("open", residency.skipped.length <= 30);
    return group;
  });
  return [el("p.soft", `${filteredWords()} ${summary}`.trim()), ...groups];
}

function headerPanel() {
  return [
    el("h2", "The intent"), el("pre", visible(residency.intent.replaceAll("\r\n", "\n").trim())),
    el("h2", "What the agent reads first"), el("pre", visible(residency.header)),
  ];
}
