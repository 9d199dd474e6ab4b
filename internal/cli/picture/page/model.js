"use strict";

// The residency as a tree of folders and files.

/**
 * @typedef {"atoms" | "name" | "folder" | "none"} Depth
 * @typedef {Depth | "verbatim" | "compressed"} Sight What the agent sees of some lines.
 * @typedef {"verbatim" | "compressed" | "atoms" | "leads" | "overview" | "paths" | "skipped" | "frame"} Expense
 *
 * @typedef {object} Span
 * @property {number} start
 * @property {number} end
 * @property {"verbatim" | "compressed" | "tombstone"} form
 * @property {number} tokens
 * @property {string} ref
 * @property {string[]} [why]
 * @property {string} [text]
 * @property {string[]} [declares]
 * @property {string[]} [defined]
 * @property {string[]} [atoms]
 *
 * @typedef {object} Place Lines that the residency names.
 * @property {string} path
 * @property {number} start
 * @property {number} end
 * @property {string} name
 * @property {string} ref
 * @property {number} tokens
 * @property {number} above
 *
 * @typedef {{path: string, reason: string}} Skipped
 *
 * @typedef {object} ResidentFile
 * @property {string} path
 * @property {string} [ref]
 * @property {number} tokens
 * @property {number} lines
 * @property {Depth} depth
 * @property {number} [cost]
 * @property {string[]} [notes]
 * @property {Span[]} [spans]
 * @property {Place[]} [changed] The lines of a change, which need not be shown.
 *
 * @typedef {object} Residency
 * @property {string} title
 * @property {string} header
 * @property {string} intent
 * @property {string} headline
 * @property {"atoms" | "graded" | "evidence"} coverage
 * @property {number} budget
 * @property {boolean} auto
 * @property {number} tokens
 * @property {Record<Expense, number>} spending
 * @property {ResidentFile[]} files
 * @property {Skipped[]} skipped
 * @property {number} filtered
 * @property {string[]} [include]
 * @property {string[]} [exclude]
 * @property {{name: string, lines: number, hidden: number}[]} mentions
 * @property {Place[]} first
 * @property {Place[]} leads
 * @property {string[]} [absent]
 * @property {boolean} weak
 * @property {Place[]} [signatures]
 * @property {{title: string, lines: string[]}[]} [accounts]
 *
 * @typedef {object} Item A file, or a folder with the sums of what is in it.
 * @property {string} name
 * @property {string} path
 * @property {Item | null} parent
 * @property {Item[]} children Largest first.
 * @property {ResidentFile | null} file
 * @property {number} files
 * @property {number} tokens
 * @property {number} cost
 * @property {Record<Sight, number>} seen Tokens of source.
 * @property {Place[]} pointers Those into a file, or into the files of a folder.
 */

/** @type {Record<Sight, string>} */
const sightNames = {
  verbatim: "Verbatim",
  compressed: "Compressed",
  atoms: "Every atom",
  name: "File name only",
  folder: "Counted by folder",
  none: "Not shown",
};
const sights = /** @type {Sight[]} */ (Object.keys(sightNames));

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Residency} */
const residency = JSON.parse(byId("data").textContent ?? "");

/**
 * @param {ResidentFile} file
 * @param {Span} span
 * @returns {Sight}
 */
function sightOf(file, span) {
  return span.form === "tombstone" ? file.depth : span.form;
}

/**
 * A file from top to bottom.
 * @param {ResidentFile} file
 * @returns {[Sight, number][]}
 */
function bandsOf(file) {
  return file.spans?.map((span) => [sightOf(file, span), span.tokens]) ?? [[file.depth, file.tokens]];
}

/** @param {Item} item */
function hasEvidence(item) {
  return item.seen.verbatim + item.seen.compressed > 0;
}

/** @type {Map<string, Item>} */
const items = new Map();

/**
 * @param {string} path
 * @returns {Item}
 */
function itemAt(path) {
  let item = items.get(path);
  if (!item) {
    const slash = path.lastIndexOf("/");
    const parent = path === "" ? null : itemAt(path.slice(0, Math.max(0, slash)));
    const seen = { verbatim: 0, compressed: 0, atoms: 0, name: 0, folder: 0, none: 0 };
    item = { name: path.slice(slash + 1), path, parent, children: [], file: null, files: 0, tokens: 0, cost: 0, seen, pointers: [] };
    parent?.children.push(item);
    items.set(path, item);
  }
  return item;
}

const root = itemAt("");
root.name = "Repository";

/** The files, in the residency's order. */
const fileItems = residency.files.map((file) => {
  const leaf = itemAt(file.path);
  const bands = bandsOf(file);
  leaf.file = file;
  for (let /** @type {Item | null} */ item = leaf; item; item = item.parent) {
    item.files++;
    item.tokens += file.tokens;
    item.cost += file.cost ?? 0;
    for (const [sight, tokens] of bands) item.seen[sight] += tokens;
  }
  return leaf;
});

/** What the agent is pointed at and not shown. A residency has leads or signatures, and not both. */
const pointers = residency.signatures ? { places: residency.signatures, title: "Signatures", label: "Signature only" }
  : { places: residency.leads, title: "Leads", label: "Lead" };
for (const place of pointers.places) {
  for (let /** @type {Item | null} */ item = itemAt(place.path); item; item = item.parent) item.pointers.push(place);
}

// A folder that holds only another, as in src/main/java, is one step and not three.
for (const item of [...items.values()].reverse()) {
  const [only] = item.children;
  if (item.parent && item.children.length === 1 && !only.file) {
    only.name = `${item.name}/${only.name}`;
    only.parent = item.parent;
    item.parent.children[item.parent.children.indexOf(item)] = only;
    items.set(item.path, only);
  }
}
for (const item of items.values()) {
  item.children.sort((a, b) => b.tokens - a.tokens || (a.path < b.path ? -1 : 1));
}

const thousands = new Intl.NumberFormat("en-US").format;

/**
 * @param {number} n
 * @param {string} noun
 */
function counted(n, noun) {
  return `${thousands(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
function percent(part, whole) {
  const share = (100 * part) / Math.max(1, whole);
  if (share > 0 && share < 0.1) return "<0.1%";
  return `${share.toFixed(share < 10 || (share > 99 && share < 99.95) ? 1 : 0)}%`;
}

/**
 * Spells out the characters that would hide or reorder the text around them.
 * @param {string} text
 */
function visible(text) {
  return text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * A name or a path, on one line.
 * @param {string} name
 */
function oneLine(name) {
  return visible(name).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}
