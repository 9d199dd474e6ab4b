
// The page's elements. Strings only ever become text nodes.

/**
 * @param {string} tag With any classes, as in "p.soft".
 * @param {...(Node | string | false | undefined)} children
 */
function el(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} kind One of the style sheet's colours.
 */
function tinted(element, kind) {
  element.dataset.kind = kind;
  element.style.background = `var(--${kind})`;
  return element;
}

/** @param {[string, number][]} parts */
function barParts(parts) {
  const whole = parts.reduce((sum, [, size]) => sum + size, 0);
  return parts.filter(([, size]) => size > 0).map(([kind, size]) => {
    const part = tinted(el("span"), kind);
    part.style.flex = `${(1000 * size) / whole} 1 0`;
    return part;
  });
}

/**
 * A bar of what the agent sees: a file's lines in order, or a folder's sums.
 * @param {Item} item
 */
function mixBar(item) {
  return el("div.mix", ...barParts(item.file ? bandsOf(item.file) : sights.map((sight) => [sight, item.seen[sight]])));
}

/**
 * @param {string} path
 * @param {number} [line]
 */
function addressOf(path, line) {
  return `#/${path.split("/").map(encodeURIComponent).join("/")}${line ? `:${line}` : ""}`;
}

/**
 * @param {HTMLElement} anchor
 * @param {string} path
 * @param {number} [line]
 */
function linked(anchor, path, line) {
  anchor.setAttribute("href", addressOf(path, line));
  anchor.dataset.path = path;
  return anchor;
}

/** @param {string} path */
function pathLabel(path) {
  const cut = path.lastIndexOf("/") + 1;
  return el("span", el("span.soft", oneLine(path.slice(0, cut))), el("b", oneLine(path.slice(cut))));
}

/**
 * A list that makes its rows a page at a time.
 * @template T
 * @param {T[]} all
 * @param {(entry: T) => HTMLElement} row
 */
function paged(all, row) {
  const pageRows = 150;
  const list = el("ul"), more = el("button.more");
  const extend = () => {
    const rows = all.slice(list.childElementCount, list.childElementCount + pageRows).map((entry) => el("li", row(entry)));
    list.append(...rows);
    more.textContent = `Show more (${thousands(all.length - list.childElementCount)} left)`;
    more.hidden = list.childElementCount === all.length;
    return rows[0];
  };
  more.addEventListener("click", () => extend().querySelector("a")?.focus());
  extend();
  return el("div", list, more);
}

/** @param {Item} item */
function sizeWords(item) {
  const extent = item.file ? counted(item.file.lines, "line") : counted(item.files, "file");
  return `${extent}, ${counted(item.tokens, "token")}${item.cost ? `; ${thousands(item.cost)} in the residency` : ""}`;
}

/** @param {Item} item */
function sightWords(item) {
  return sights.filter((sight) => item.seen[sight] > 0)
    .map((sight) => `${sightNames[sight]} ${percent(item.seen[sight], item.tokens)}`).join(", ");
}

/** @param {string[]} reasons */
function whyLine(reasons, most = Infinity) {
  const distinct = [...new Set(reasons)].slice(0, most).map(oneLine).join("; ");
  return distinct !== "" && el("p.why", distinct[0].toUpperCase() + distinct.slice(1));
}

/**
 * The first reason for each span, largest span first.
 * @param {Item} item
 */
function reasonsOf(item) {
  const largestFirst = [...(item.file?.spans ?? [])].sort((a, b) => b.tokens - a.tokens);
  return largestFirst.flatMap((span) => span.why?.slice(0, 1) ?? []);
}

/** @param {Item} item */
function tipView(item) {
  return el("div", el("b", oneLine(item.path) + (item.file ? "" : "/")), el("p.soft", sizeWords(item)),
    mixBar(item), el("p", sightWords(item)), whyLine(reasonsOf(item), 2));
}

function drawHeader() {
  const { coverage, spending, tokens, budget } = residency;
  const intent = residency.intent.trim().split("\n")[0].trim();
  document.title = `${oneLine(intent).slice(0, 80)} · Resident`;
  byId("title").textContent = residency.title;
  byId("intent").textContent = oneLine(intent.slice(0, 400));

  const files = counted(root.files, "file");
  const complete = residency.files.filter((file) => file.depth === "atoms").length;
  const claims = {
    atoms: `Every atom of ${files}, verified.`,
    graded: `Graded: ${files} accounted for, ${thousands(complete)} with every atom.`,
    evidence: `Only the evidence from ${files}; no coverage is claimed.`,
  };
  const shown = residency.files.flatMap((file) => file.spans ?? []).filter((span) => span.form === "verbatim");
  const lines = shown.reduce((sum, span) => sum + span.end - span.start + 1, 0);
  byId("claim").textContent = `${claims[coverage]} ${counted(lines, "line")} verbatim.`;

  byId("totals").append(el("b", thousands(root.tokens)), " tokens of source in ", el("b", thousands(tokens)),
    ` (${percent(tokens, root.tokens)}) `, el("span", `Budget ${thousands(budget)}`));
  /** @type {[string, string, number][]} */
  const expenses = [
    ["verbatim", "Verbatim code", spending.verbatim],
    ["compressed", "Compressed code", spending.compressed],
    ["atoms", "Atoms", spending.atoms],
    ["definitions", "Definition names", spending.definitions],
    ["paths", "Paths", spending.paths],
    ["skipped", "Skipped files", spending.skipped],
    ["frame", "Header and notes", spending.frame],
    ["unused", "Unused", budget - tokens],
  ];
  byId("bar").append(...barParts(expenses.map(([kind, , size]) => [kind, size])));
  byId("spending").append(...expenses.filter(([, , size]) => size > 0)
    .map(([kind, label, size]) => el("li", tinted(el("span.swatch"), kind), label, el("span.number.soft", thousands(size)))));
}

/** @param {Item} item */
function legendView(item) {
  return sights.filter((sight) => item.seen[sight] > 0).map((sight) =>
    el("li", tinted(el("span.swatch"), sight), sightNames[sight], el("span.number.soft", percent(item.seen[sight], item.tokens))));
}

/**
 * @param {Item} item
 * @returns {HTMLElement[]}
 */
function crumbsView(item) {
  const crumb = linked(el("a", oneLine(item.name)), item.path);
  return item.parent ? [...crumbsView(item.parent), el("span", "/"), crumb] : [crumb];
}

/** @type {Record<Depth, string>} */
const depthWords = {
  atoms: "The agent has every atom of this file.",
  definitions: "Beyond any lines shown, the agent has only the names that this file defines.",
  name: "Beyond any lines shown, the agent has only this file's name.",
  folder: "The agent knows of this file only as one of a count for its folder.",
  none: "Beyond any lines shown, the agent has nothing of this file.",
};

/**
 * @param {ResidentFile} file
 * @param {Span} span
 * @param {string} query
 */
function spanView(file, span, query) {
  const listed = file.depth === "atoms" || file.depth === "definitions";
  const form = span.form !== "tombstone" ? sightNames[span.form] : listed ? "Tombstone" : "Not shown";
  const range = span.start === span.end ? `line ${span.start}` : `lines ${span.start}–${span.end}`;
  const unfit = residency.unfit.filter((u) => u.path === file.path && u.start <= span.end && u.end >= span.start);
  const section = el("section.span",
    el("h3", el("b", form), " ", el("span.soft", `${range}, ${counted(span.tokens, "token")} of source `), el("code", oneLine(span.ref))),
    whyLine(span.why ?? []),
    span.form === "tombstone" && unfit.length > 0 &&
      el("p.why", `Relevant, but did not fit: ${unfit.map((u) => oneLine(u.name || `lines ${u.start}–${u.end}`)).join(", ")}`));
  section.style.borderColor = `var(--${sightOf(file, span)})`;
  section.dataset.end = String(span.end);

  if (span.text) {
    const lines = span.text.replace(/\r?\n$/, "").split(/\r?\n/);
    const gutter = span.form === "verbatim" && el("pre.gutter", lines.map((_, i) => span.start + i).join("\n"));
    if (gutter) gutter.ariaHidden = "true";
    section.append(el("div.source", gutter, el("pre.code", visible(lines.join("\n")))));
  }
  const atoms = el("ul.atoms");
  for (const [tag, list] of /** @type {const} */ ([["li.defined", span.defined], ["li", span.atoms]])) {
    for (const atom of list ?? []) atoms.append(el(query && atom.toLowerCase().includes(query) ? `${tag}.found` : tag, oneLine(atom)));
  }
  if (atoms.childElementCount) section.append(atoms);
  return section;
}

/**
 * @param {Item} item
 * @param {ResidentFile} file
 * @param {string} query
 */
function fileView(item, file, query) {
  const bold = file.spans?.some((span) => span.defined) ? " Those that it defines are in bold." : "";
  return [
    el("h2", oneLine(item.name)),
    el("p.soft", `${sizeWords(item)}. ${depthWords[file.depth]}${bold}`),
    ...(file.notes ? [el("p.why", `Unsafe to edit from: ${file.notes.join(", ")}.`)] : []),
    mixBar(item),
    ...(file.spans ?? []).map((span) => spanView(file, span, query)),
  ];
}

/** @param {Item} item */
function evidenceRow(item) {
  const shown = (item.file?.spans ?? []).filter((span) => span.form !== "tombstone");
  const lines = shown.reduce((sum, span) => sum + span.end - span.start + 1, 0);
  const head = el("div", pathLabel(item.path), el("span.number", counted(lines, "line")));
  return linked(el("a.row", head, mixBar(item), whyLine(reasonsOf(item), 2)), item.path);
}

function evidencePanel() {
  const evidence = fileItems.filter(hasEvidence), { mentions, unfit, unfitCount } = residency;
  const views = [evidence.length ? paged(evidence, evidenceRow) : el("p.soft", "No code is shown for this intent.")];
  if (mentions.length) {
    views.push(el("h2", "Names in the intent"), paged(mentions, ({ name, lines, hidden }) => el("div.row", el("div", el("code", oneLine(name)),
      el("span.number", lines ? `${thousands(lines - hidden)} of ${counted(lines, "line")} shown` : "on no line")))));
  }
  if (unfitCount) {
    views.push(el("h2", "Relevant, but did not fit"), paged(unfit, (u) => linked(
      el("a.row", el("div", pathLabel(u.path), el("span.number", `${u.start}–${u.end}`)), el("code.soft", oneLine(u.name))), u.path, u.start)));
    if (unfitCount > unfit.length) views.push(el("p.soft", `${counted(unfitCount - unfit.length, "less relevant segment")} did not fit either.`));
  }
  return views;
}

/**
 * @param {Item} folder
 * @param {Item[] | null} found
 */
function filesPanel(folder, found) {
  return [
    el("p.soft", found ? `Found in the path, shown lines or atoms of ${counted(found.length, "file")}.` : `${sizeWords(folder)}.`),
    paged(found ?? folder.children, (item) => {
      const name = found ? pathLabel(item.path) : el(item.file ? "span" : "b", oneLine(item.name) + (item.file ? "" : "/"));
      return linked(el("a.row", el("div", name, el("span.number", thousands(item.tokens))), mixBar(item)), item.path);
    }),
  ];
}

function skippedPanel() {
  /** @type {Map<string, string[]>} */
  const byReason = new Map();
  for (const { path, reason } of residency.skipped) {
    if (!byReason.has(reason)) byReason.set(reason, []);
    byReason.get(reason)?.push(path);
  }
  const lead = byReason.size ? "These files are outside the coverage, and are not on the map." : "No file was skipped.";
  return [el("p.soft", lead), ...[...byReason].sort((a, b) => b[1].length - a[1].length).map(([reason, paths]) => {
    const group = el("details", el("summary", el("b", oneLine(reason)), " ", el("span.soft", counted(paths.length, "file"))),
      paged(paths, (path) => el("div.row", oneLine(path))));
    group.toggleAttribute("open", residency.skipped.length <= 30);
    return group;
  })];
}

function headerPanel() {
  return [
    el("h2", "The intent"), el("pre", visible(residency.intent.replaceAll("\r\n", "\n").trim())),
    el("h2", "What the agent reads first"), el("pre", visible(residency.header)),
  ];
}
