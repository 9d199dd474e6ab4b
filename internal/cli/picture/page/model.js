"use strict";

// The residency as a tree of folders and files.

/**
 * @typedef {"atoms" | "name" | "folder" | "none"} Depth
 * @typedef {Depth | "verbatim" | "compressed"} Sight What the agent sees of some lines.
 * @typedef {"verbatim" | "compressed" | "atoms" | "leads" | "overview" | "paths" | "skipped" | "diff" | "other"
 *   | "frame"} Expense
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
 * @property {string[]} [defines]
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
 * @property {"docs" | "test"} [role]
 *
 * @typedef {object} Section
 * @property {string} title
 * @property {string[]} [lines]
 * @property {"evidence" | "leads" | "signatures" | "change" | "check" | "tests" | "diff"} [kind]
 * @property {Place[]} [places]
 *
 * @typedef {object} Change
 * @property {string} path
 * @property {"added" | "deleted" | "modified" | "renamed"} status
 * @property {string} details
 * @property {boolean} named
 * @property {Place[]} [lines]
 * @property {string} [diff]
 * @property {number} hidden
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
 * @property {boolean} weak
 * @property {Section[]} sections
 * @property {Change[]} [changes]
 *
 * @typedef {object} Reference A word of a section that names a file or a folder.
 * @property {string} path
 * @property {number} line 0 if it gives none.
 * @property {number} from
 * @property {number} to
 *
 * @typedef {{section: Section, text: string, line: number}} Remark What a section says of one file.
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
 * @property {Remark[]} remarks
 * @property {Change} [change]
 */

/** @type {Record<Sight, string>} */
const sightNames = {
  verbatim: "Verbatim",
  compressed: "Compressed",
  atoms: "Every atom",
  name: "Named",
  folder: "Only counted",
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
    item = {
      name: path.slice(slash + 1),
      path,
      parent,
      children: [],
      file: null,
      files: 0,
      tokens: 0,
      cost: 0,
      seen,
      pointers: [],
      remarks: [],
    };
    parent?.children.push(item);
    items.set(path, item);
  }
  return item;
}

const root = itemAt("");
root.name = "Repository";

/** The files, in the residency's order. */
const fileItems = residency.files.map((file) => Object.assign(itemAt(file.path), { file }));

/**
 * Finds the resident files and folders that a line names: as PATH, PATH:LINE, PATH:A-B, or PATH LINE at its start.
 * @param {string} text
 * @returns {Reference[]}
 */
function referencesIn(text) {
  return [...text.matchAll(/"((?:[^"\\]|\\.)*)"(:\d+(?:-\d+)?)?|\S+/g)].flatMap((match) => {
    const [word, quoted, lines = ""] = match,
      from = match.index;
    const bare = quoted === undefined ? word.replace(/[:,]$/, "") : quoted.replace(/\\(["\\])/g, "$1") + lines;
    const [, name = "", number] = /^(.+?)(?::(\d+)(?:-\d+)?)?$/.exec(bare) ?? [];
    const item = items.get(name.replace(/\/$/, "")),
      to = from + (quoted === undefined ? bare : word).length;
    // Within a sentence, a plain word such as "test" is a file's name only by chance.
    if (!item?.parent || name.endsWith("/") === (item.file !== null) || (from > 0 && !/[./:]/.test(bare))) return [];
    const after = from === 0 && item.file ? /^ (\d+)/.exec(text.slice(to))?.[1] : undefined;
    return [{ path: item.path, line: Number(number ?? after ?? 0), from, to }];
  });
}

/**
 * Whether a line is a list of files, rather than a sentence about some.
 * @param {string} text
 * @param {Reference[]} references
 */
function isList(text, references) {
  return references.some(({ from }, i) => i > 0 && text.slice(references[i - 1].to, from) === " ");
}

const changes = residency.changes ?? [];
for (const change of changes) {
  const item = items.get(change.path);
  if (item?.file) item.change = change;
}

/** What the agent is pointed at and not shown. A residency has leads or signatures, and not both. */
const pointing = residency.sections.find(({ kind }) => kind === "leads" || kind === "signatures");
const pointers =
  pointing?.kind === "signatures"
    ? { title: "Signatures", label: "Signature only" }
    : { title: "Leads", label: "Lead" };
for (const place of pointing?.places ?? []) {
  for (let /** @type {Item | null} */ item = itemAt(place.path); item; item = item.parent) item.pointers.push(place);
}

for (const section of residency.sections) {
  // An open file has views of its own for these.
  if (section === pointing || section.kind === "change" || section.kind === "diff") continue;
  for (const text of section.lines ?? []) {
    const references = referencesIn(text),
      listed = isList(text, references);
    for (const { path, line, from, to } of references) {
      // Of a list of files, each gets the label and its own entry.
      const own = listed ? text.slice(0, references[0].from) + text.slice(from, to) : text;
      itemAt(path).remarks.push({ section, text: own.trim(), line });
    }
  }
}

for (const leaf of fileItems) {
  const { file } = leaf;
  // The coverage counts some files by folder though a section names them, and then the agent has their names.
  if (file.depth !== "atoms" && (leaf.remarks.length > 0 || leaf.change?.named || leaf.change?.diff))
    file.depth = "name";
  const bands = bandsOf(file);
  for (let /** @type {Item | null} */ item = leaf; item; item = item.parent) {
    item.files++;
    item.tokens += file.tokens;
    item.cost += file.cost ?? 0;
    for (const [sight, tokens] of bands) item.seen[sight] += tokens;
  }
}

/**
 * Whether a change left one of a file's lines behind.
 * @param {Item} item
 */
function needsCheck(item) {
  return item.remarks.some(({ section, line }) => section.kind === "check" && line > 0);
}

/** @param {Item} item */
function isFlagged(item) {
  return item.change !== undefined || needsCheck(item);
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
  return text.replace(
    /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/**
 * A name or a path, on one line.
 * @param {string} name
 */
function oneLine(name) {
  return visible(name).replaceAll("\n", "\\n").replaceAll("\t", "\\t");
}
