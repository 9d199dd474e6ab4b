
// Finding a text in what the page holds: paths, shown lines, atoms and the names of leads.

/**
 * @typedef {object} Query
 * @property {string} text
 * @property {RegExp} anywhere In any case, with any white space between its words.
 * @property {RegExp} exact As typed, and not within a longer word.
 *
 * @typedef {{files: Item[], skipped: Skipped[]}} Found
 */

/**
 * @param {string} typed
 * @returns {Query | null}
 */
function queryOf(typed) {
  const text = typed.trim();
  const source = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), letter = "[\\p{L}\\p{N}_]";
  return text ? { text, anywhere: new RegExp(`(${source})`, "iu"), exact: new RegExp(`(?<!${letter})${source}(?!${letter})`, "u") } : null;
}

/** @type {{item: Item, names: string[], text: string}[] | undefined} */
let haystacks;

/** @param {Item} item */
function haystackOf(item) {
  const spans = item.file?.spans ?? [];
  const defined = [...spans.flatMap((s) => [...(s.declares ?? []), ...(s.defined ?? [])]), ...item.pointers.flatMap((p) => p.name.split("."))];
  const rest = [...spans.flatMap((s) => [s.text ?? "", ...(s.atoms ?? [])]), ...item.pointers.map((p) => p.name)];
  // No query can match across a NUL, as one with a space could across a line ending.
  return { item, names: [item.path, item.name, ...defined], text: [item.path, ...defined, ...rest].join("\0") };
}

/**
 * The files that hold a query: those of that name or that define it, then those with it as a word, then the rest.
 * @param {Query} query
 * @returns {Found}
 */
function findFiles(query) {
  haystacks ??= fileItems.map(haystackOf);
  const ranked = haystacks.filter(({ text }) => query.anywhere.test(text))
    .map(({ item, names, text }) => ({ item, rank: names.includes(query.text) ? 0 : query.exact.test(text) ? 1 : 2 }));
  return {
    files: ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item),
    skipped: residency.skipped.filter(({ path }) => query.anywhere.test(path)),
  };
}
