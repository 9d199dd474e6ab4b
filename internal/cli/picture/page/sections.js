// The residency's sections, all of them, in the order in which the agent reads them.

/**
 * The start of a title, such as "Leads" for "Leads: ranked next, not shown".
 * @param {Section} section
 */
function headingOf({ title, kind }) {
  return title.split(kind === "leads" ? ": " : /[.,] /)[0];
}

/** @param {Item} item */
function evidenceRow(item) {
  const shown = (item.file?.spans ?? []).filter((span) => span.form !== "tombstone");
  const lines = shown.reduce((sum, span) => sum + span.end - span.start + 1, 0);
  const size = el("span.number", `${thousands(lines)} of ${counted(item.file?.lines ?? 0, "line")}`);
  return linked(
    el("a.row", el("div", pathLabel(item.path), size), mixBar(item), whyLine(reasonsOf(item), 2)),
    item.path,
  );
}

/** @param {Place} place */
function placeRow({ path, start, end, name }) {
  const head = el("div", pathLabel(path), el("span.number", `${start}–${end}`));
  return linked(el("a.row", head, el("code.soft", oneLine(name))), path, start);
}

/**
 * A line as the agent reads it, with a link for each path.
 * @param {string} text
 */
function lineRow(text) {
  const indent = text.search(/\S|$/),
    words = text.slice(indent),
    references = referencesIn(words);
  const listed = isList(words, references),
    row = el(listed ? "div.line.list" : "div.line");
  row.style.marginLeft = `${Math.min(indent, 12) * 6}px`;
  let done = 0;
  for (const { path, line, from, to } of references) {
    const between = words.slice(done, from);
    row.append(
      visible(listed ? between.trim() : between),
      linked(el("a", pathLabel(words.slice(from, to))), path, line),
    );
    done = to;
  }
  // What follows the only place in a line is its name or its text.
  const rest = visible(words.slice(done)),
    quotes = references.length === 1 && references[0].line > 0;
  row.append(quotes ? el("code", rest.replace(/^:? /, "")) : rest);
  return row;
}

/**
 * A test, or the command that runs it.
 * @param {string} text
 */
function testRow(text) {
  const command = /^ +\$ (.*)/.exec(text)?.[1];
  return command ? el("div.line", refView(command)) : lineRow(text);
}

/**
 * @param {Section} section
 * @returns {HTMLElement[]} Nothing for evidence that there is none of, where other sections are the answer.
 */
function sectionBody({ kind, lines = [], places }) {
  if (kind === "change") return [lineRow(lines[0]), paged(changes, changeRow)];
  if (kind === "diff")
    return [
      paged(
        changes.filter(({ diff }) => diff),
        patchRow,
      ),
    ];
  if (kind === "tests") return [paged(lines, testRow)];
  if (kind !== "evidence") return [places && kind !== "signatures" ? paged(places, placeRow) : paged(lines, lineRow)];
  const evidence = fileItems.filter(hasEvidence);
  if (evidence.length) return [paged(evidence, evidenceRow)];
  return changes.length ? [] : [el("p.soft", "No code is shown for this intent.")];
}

function answerPanel() {
  const contents = el("nav.contents");
  contents.ariaLabel = "Sections";
  const views = residency.sections.flatMap((section) => {
    const heading = headingOf(section),
      body = sectionBody(section);
    if (!body.length) return [];
    const title = el("h2", el("b", oneLine(heading)), oneLine(section.title.slice(heading.length)));
    const button = el("button", oneLine(heading));
    title.tabIndex = -1;
    button.addEventListener("click", () => {
      title.scrollIntoView({ block: "start" });
      title.focus();
    });
    contents.append(button);
    return [el("section.section", title, ...body)];
  });
  return views.length > 1 ? [contents, ...views] : views;
}
