// The page's header, and the elements that its views share. Strings only ever become text nodes.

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
  element.style.backgroundColor = `var(--${kind})`;
  return element;
}

/** @param {[string, number][]} parts */
function barParts(parts) {
  const whole = parts.reduce((sum, [, size]) => sum + size, 0);
  return parts
    .filter(([, size]) => size > 0)
    .map(([kind, size]) => {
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

/**
 * A path that breaks only after a slash, unless one name is wider than the line.
 * @param {string} path
 */
function pathLabel(path) {
  const steps = oneLine(path).split(/(?<=\/)/),
    name = steps.pop();
  return el("span.path", ...steps.map((step) => el("span.soft", step)), el("b", name));
}

const pageRows = 150;

/**
 * A list that makes its rows a page at a time.
 * @template T
 * @param {T[]} all
 * @param {(entry: T) => HTMLElement} row
 */
function paged(all, row) {
  const list = el("ul"),
    more = el("button.more");
  const extend = () => {
    const rows = all
      .slice(list.childElementCount, list.childElementCount + pageRows)
      .map((entry) => el("li", row(entry)));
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
  const seen = sights
    .filter((sight) => item.seen[sight] > 0)
    .map((sight) => `${sightNames[sight]} ${percent(item.seen[sight], item.tokens)}`);
  return seen.join(", ") + (item.pointers.length ? `. ${pointers.title}: ${thousands(item.pointers.length)}` : "");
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
  return el(
    "div",
    el("b", oneLine(item.path) + (item.file ? "" : "/")),
    el("p.soft", sizeWords(item)),
    mixBar(item),
    el("p", sightWords(item)),
    whyLine(reasonsOf(item), 2),
    item.change && changeLine(item.change),
  );
}

/** What the globs left out, if anything. */
function filteredWords() {
  const { filtered, include = [], exclude = [] } = residency;
  const flags = [...include.map((glob) => `--include ${glob}`), ...exclude.map((glob) => `--exclude ${glob}`)];
  return filtered ? `Left out by ${oneLine(flags.join(" "))}: ${counted(filtered, "file")}.` : "";
}

function drawHeader() {
  const { coverage, spending, tokens, budget, auto, headline } = residency;
  document.title = `${oneLine(headline).slice(0, 80)} · Resident`;
  byId("title").textContent = residency.title;
  byId("intent").textContent = oneLine(headline.slice(0, 400));

  const files = counted(root.files, "file");
  const complete = residency.files.filter((file) => file.depth === "atoms").length;
  const claims = {
    atoms: `Every atom of ${files}, verified.`,
    graded: `Graded: ${files} accounted for, ${thousands(complete)} with every atom.`,
    evidence: `Only the evidence from ${files}; no coverage is claimed.`,
  };
  const shown = residency.files.flatMap((file) => file.spans ?? []).filter((span) => span.form === "verbatim");
  const lines = shown.reduce((sum, span) => sum + span.end - span.start + 1, 0);
  const leads = pointing?.kind === "leads" ? root.pointers.length : 0;
  byId("claim").textContent = [
    claims[coverage],
    changes.length ? `A change to ${counted(changes.length, "file")}${spending.diff ? ", with a diff" : ""}.` : "",
    lines || !changes.length
      ? `${counted(lines, "line")} verbatim${leads ? `, and ${counted(leads, "lead")}` : ""}.`
      : "",
    spending.overview ? `An overview, with ${counted(root.pointers.length - leads, "signature")}.` : "",
    residency.weak ? "The evidence is weak." : "",
    filteredWords(),
  ]
    .filter(Boolean)
    .join(" ");

  const autoWords = budget ? `auto, at most ${thousands(budget)}` : "auto, as needed";
  byId("totals").append(
    el("b", thousands(root.tokens)),
    " tokens of source in ",
    el("b", thousands(tokens)),
    ` (${percent(tokens, root.tokens)}) `,
    el("span", `Budget ${auto ? autoWords : thousands(budget)}`),
  );
  /** @type {[string, string, number][]} */
  const expenses = [
    ["verbatim", "Verbatim code", spending.verbatim],
    ["compressed", "Compressed code", spending.compressed],
    ["atoms", "Atoms", spending.atoms],
    ["leads", "Leads", spending.leads],
    ["overview", "Overview", spending.overview],
    ["paths", "Paths", spending.paths],
    ["skipped", "Skipped files", spending.skipped],
    ["changed", "Diff", spending.diff],
    ["other", "Other sections", spending.other],
    ["frame", "Header", spending.frame],
    ["unused", "Unused", auto ? 0 : budget - tokens],
  ];
  byId("bar").append(...barParts(expenses.map(([kind, , size]) => [kind, size])));
  byId("spending").append(
    ...expenses
      .filter(([, , size]) => size > 0)
      .map(([kind, label, size]) =>
        el("li", tinted(el("span.swatch"), kind), label, el("span.number.soft", thousands(size))),
      ),
  );
}

/** @param {Item} item */
function legendView(item) {
  /** @type {(kind: string, label: string, size: string) => HTMLElement} */
  const entry = (kind, label, size) => el("li", tinted(el("span.swatch"), kind), label, el("span.number.soft", size));
  const entries = sights
    .filter((sight) => item.seen[sight] > 0)
    .map((sight) => entry(sight, sightNames[sight], percent(item.seen[sight], item.tokens)));
  const within = fileItems.filter(({ path }) => !item.parent || `${path}/`.startsWith(`${item.path}/`));
  /** @type {[string, string, number][]} */
  const marks = [
    ["changed-file", "Changed files", within.filter((file) => file.change).length],
    ["changed", "New lines in the diff", within.flatMap(linesInDiff).reduce((sum, p) => sum + p.end - p.start + 1, 0)],
    ["check-file", "Files quoted as left behind", within.filter(needsCheck).length],
    ["leads", pointers.title, item.pointers.length],
  ];
  return [...entries, ...marks.filter(([, , n]) => n > 0).map(([kind, label, n]) => entry(kind, label, thousands(n)))];
}

/**
 * @param {Item} item
 * @returns {HTMLElement[]}
 */
function crumbsView(item) {
  const crumb = linked(el("a", oneLine(item.name)), item.path);
  return item.parent ? [...crumbsView(item.parent), el("span", "/"), crumb] : [crumb];
}
