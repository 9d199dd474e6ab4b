// Finding a text in what the page holds: paths, shown lines, atoms and the names of leads.

/**
 * @typedef {object} Query
 * @property {string} text
 * @property {RegExp} anywhere In any case, and with any white space or separators between its words.
 * @property {RegExp} exact As typed, and not within a longer word.
 *
 * @typedef {{item: Item, name?: string}} Hit A file, and the definition in it that matches best, if any does.
 * @typedef {{hits: Hit[], skipped: Skipped[]}} Found
 */

/**
 * @param {string} typed
 * @returns {Query | null}
 */
function queryOf(typed) {
  const text = typed.trim();
  if (!text) return null;
  const source = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
    letter = "[\\p{L}\\p{N}_]";
  const loose = source.replace(/(?<=[\p{L}\p{N}])[\s_-]+(?=[\p{L}\p{N}])|(?<=\p{Ll})(?=\p{Lu})|(\s+)/gu, (_, spaces) =>
    spaces ? "\\s+" : "[\\s_-]*",
  );
  return {
    text,
    anywhere: new RegExp(`(${loose})`, "iu"),
    exact: new RegExp(`(?<!${letter})${source.replace(/\s+/g, "\\s+")}(?!${letter})`, "u"),
  };
}

/** @type {{item: Item, names: string[], text: string}[] | undefined} */
let haystacks;

/** @param {Item} item */
function haystackOf(item) {
  const spans = item.file?.spans ?? [];
  const defined = spans.flatMap((s) => [...(s.declares ?? []), ...(s.defined ?? [])]);
  const pointed = item.pointers.map((p) => p.name);
  const names = [...defined, ...item.pointers.flatMap((p) => p.defines ?? [])];
  const rest = [
    ...spans.flatMap((s) => [s.text ?? "", ...(s.atoms ?? [])]),
    ...item.remarks.map((r) => r.text),
    item.change?.details ?? "",
    item.change?.diff ?? "",
  ];
  return {
    item,
    // A heading, or an example in a README, defines nothing.
    names: item.file?.role === "docs" ? [] : names,
    // No query can match across a NUL, as one with a space could across a line ending.
    text: [item.path, ...defined, ...pointed, ...rest].join("\0"),
  };
}

/** The ways in which a file can hold a query, best first. */
const fits = {
  exactName: 0,
  wholeName: 1,
  startOfName: 2,
  wordOfName: 3,
  inName: 4,
  inPath: 5,
  wordOfText: 6,
  inText: 7,
};

/**
 * @param {string} name
 * @param {Query} query
 */
function fitOfName(name, query) {
  const match = query.anywhere.exec(name);
  if (!match) return Infinity;
  const before = name.slice(0, match.index),
    starts = before === "" || before.endsWith(".");
  if (starts && before + match[0] === name) return match[0] === query.text ? fits.exactName : fits.wholeName;
  if (starts) return fits.startOfName;
  return /[^\p{L}\p{N}].$|\p{Ll}\p{Lu}$/u.test(before + match[0][0]) ? fits.wordOfName : fits.inName;
}

/**
 * The files that hold a query: those that define it or are named for it, whole names before parts and short before
 * long, then those that only use it. Source comes before tests, and docs come last unless they are asked for by name.
 * @param {Query} query
 * @returns {Found}
 */
function findFiles(query) {
  haystacks ??= fileItems.map(haystackOf);
  const ranked = haystacks
    .filter(({ text }) => query.anywhere.test(text))
    .map(({ item, names, text }) => {
      const role = item.file?.role,
        stem = item.name.replace(/(?<=.)\.[^.]*$/, "");
      const [best] = names
        .map((name) => ({ name, fit: fitOfName(name, query) }))
        .filter(({ fit }) => fit < Infinity)
        .sort((a, b) => a.fit - b.fit || a.name.length - b.name.length);
      const asked = item.path === query.text || item.name === query.text;
      const ofFile = asked ? fits.exactName : fitOfName(stem, query);
      const ofRest = query.anywhere.test(item.path)
        ? fits.inPath
        : query.exact.test(text)
          ? fits.wordOfText
          : fits.inText;
      const fit = Math.min(best?.fit ?? Infinity, ofFile, ofRest),
        defines = best?.fit === fit;
      // Each is a tie-break for the one before.
      const keys = [role === "docs" && !asked, fit, role === "test", !defines, defines ? best.name.length : 0].map(
        Number,
      );
      return { item, name: best?.name, keys };
    });
  ranked.sort((a, b) => a.keys.map((key, i) => key - b.keys[i]).find(Boolean) ?? 0);
  return { hits: ranked, skipped: residency.skipped.filter(({ path }) => query.anywhere.test(path)) };
}
