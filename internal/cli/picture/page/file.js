// An open file: what the agent has of it, from top to bottom.

/** @type {Record<Depth, string>} */
const depthWords = {
  atoms: "The agent has every atom of this file.",
  name: "Beyond any lines shown or named below, the agent has only this file's name.",
  folder: "Beyond any lines shown or named below, the agent knows of this file only as one of a count.",
  none: "Beyond any lines shown or named below, the agent has nothing of this file.",
};

/**
 * A button that copies a ref or a command. It selects it too, for a browser that keeps its clipboard from the page.
 * @param {string} ref
 */
function refView(ref) {
  const code = el("code", oneLine(ref)),
    action = el("span", "Copy"),
    button = el("button.ref", code, action);
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(ref);
      action.textContent = "Copied";
    } catch {
      action.textContent = "Selected";
    }
    byId("spoken").textContent = `${action.textContent} ${oneLine(ref)}`;
  });
  button.addEventListener("blur", () => (action.textContent = "Copy"));
  return button;
}

/**
 * A text with a query's matches marked.
 * @param {string} text
 * @param {Query | null} query
 */
function marked(text, query) {
  const pieces = query ? text.split(query.anywhere) : [text];
  return pieces.map((piece, i) => {
    if (i % 2 === 0) return piece;
    const exact = query?.exact.test(pieces[i - 1].slice(-1) + piece + pieces[i + 1].slice(0, 1));
    return el(exact ? "mark.found.exact" : "mark.found", piece);
  });
}

/**
 * @param {string} form
 * @param {string} kind One of the style sheet's colours.
 * @param {{start: number, end: number, tokens: number, ref: string}} lines
 */
function sectionOf(form, kind, { start, end, tokens, ref }) {
  const range = start === end ? `line ${start}` : `lines ${start}–${end}`;
  const section = el(
    "section.span",
    el("h3", el("b", form), " ", el("span.soft", `${range}, ${counted(tokens, "token")} of source `), refView(ref)),
  );
  section.style.borderColor = `var(--${kind})`;
  Object.assign(section.dataset, { start, end });
  return section;
}

/**
 * @param {Item} item
 * @param {ResidentFile} file
 * @param {Span} span
 * @param {Query | null} query
 */
function spanView(item, file, span, query) {
  const listed = file.depth === "atoms",
    unlisted = item.change?.diff ? "Not shown, beyond the diff" : "Not shown";
  const form = span.form !== "tombstone" ? sightNames[span.form] : listed ? "Tombstone" : unlisted;
  const section = sectionOf(form, sightOf(file, span), span);
  section.append(whyLine(span.why ?? []) || "");
  const changed = (item.change?.lines ?? [])
    .filter((place) => place.start <= span.end && place.end >= span.start)
    .map((place) => ({ start: Math.max(place.start, span.start), end: Math.min(place.end, span.end) }));
  if (changed.length)
    section.append(
      el(
        "p.why",
        `Changed: ${changed.map(({ start, end }) => (start === end ? start : `${start}–${end}`)).join(", ")}.`,
      ),
    );
  /** @type {(line: number) => string} */
  const number = (line) => (changed.some(({ start, end }) => start <= line && line <= end) ? `+ ${line}` : `${line}`);
  const names = [...(span.declares ?? []), ...(span.defined ?? [])];
  section.classList.toggle(
    "defines",
    names.some((name) => query?.anywhere.test(name)),
  );
  if (span.text) {
    const lines = span.text.replace(/\r?\n$/, "").split(/\r?\n/);
    const gutter = span.form === "verbatim" && el("pre.gutter", lines.map((_, i) => number(span.start + i)).join("\n"));
    if (gutter) gutter.ariaHidden = "true";
    section.append(el("div.source", gutter, el("pre.code", ...marked(visible(lines.join("\n")), query))));
  }
  const atoms = el("ul.atoms");
  for (const [tag, list] of /** @type {const} */ ([
    ["li.defined", span.defined],
    ["li", span.atoms],
  ])) {
    for (const atom of list ?? []) atoms.append(el(tag, ...marked(oneLine(atom), query)));
  }
  if (atoms.childElementCount) section.append(atoms);
  return section;
}

/**
 * @param {Place} place
 * @param {Query | null} query
 */
function pointerView(place, query) {
  const section = sectionOf(pointers.label, "leads", place);
  section.classList.add("pointer");
  section.append(
    el(
      "p",
      place.name && el("code", ...marked(oneLine(place.name), query)),
      " ",
      el("span.soft", "The agent is pointed at these lines, and can page them."),
    ),
  );
  return section;
}

/**
 * What each section says of a file.
 * @param {Item} item
 * @param {Query | null} query
 */
function remarkViews(item, query) {
  return [...new Set(item.remarks.map(({ section }) => section))].map((section) => {
    const rows = item.remarks
      .filter((remark) => remark.section === section)
      .map(({ text, line }) => {
        const row = el("p", el("code", ...marked(oneLine(text), query)));
        row.dataset.line = String(line);
        return row;
      });
    const view = el("div.span", el("h3", el("b", headingOf(section))), ...rows);
    view.style.borderColor = section.kind === "check" ? "var(--check)" : "var(--other)";
    return view;
  });
}

/**
 * @param {Item} item
 * @param {ResidentFile} file
 * @param {Query | null} query
 */
function fileView(item, file, query) {
  const bold = file.spans?.some((span) => span.defined) ? " Those that it defines are in bold." : "";
  const sections = [
    ...(file.spans ?? []).map((span) => spanView(item, file, span, query)),
    ...item.pointers.map((place) => pointerView(place, query)),
  ];
  return [
    el("div.heading", el("h2", oneLine(item.name)), refView(file.ref ?? file.path)),
    el("p.soft", `${sizeWords(item)}. ${depthWords[file.depth]}${bold}`),
    ...(file.notes ? [el("p.why", `Unsafe to edit from: ${file.notes.join(", ")}.`)] : []),
    mixBar(item),
    ...(item.change ? [changeView(item.change, query)] : []),
    ...remarkViews(item, query),
    ...sections.sort((a, b) => Number(a.dataset.start) - Number(b.dataset.start)),
  ];
}

/**
 * Where to open a file: at a line if one is given, or else at the best match.
 * @param {HTMLElement} view
 * @param {number} line
 */
function targetIn(view, line) {
  const first = (/** @type {string[]} */ ...selectors) => selectors.map((s) => view.querySelector(s)).find(Boolean);
  if (!line) return first(".defines .exact", ".defines .found", ".exact", ".found");
  const span = [...view.querySelectorAll("section")].find((section) => Number(section.dataset.end) >= line);
  return (
    first(`.pointer[data-start="${line}"]`) ??
    (span?.querySelector(".source") ? span : (first(`[data-line="${line}"]`) ?? span))
  );
}
