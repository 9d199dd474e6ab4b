// Painting the tiles. A canvas keeps ten thousand files quick.

/** The theme's colours, as a canvas needs them. */
function palette() {
  const probe = byId("canvas");
  return Object.fromEntries(
    [...sights, "leads", "changed", "check", "card", "ink", "soft"].map((name) => {
      probe.style.color = `var(--${name})`;
      return [name, getComputedStyle(probe).color];
    }),
  );
}

/**
 * The boxes that a part of a file takes of its tile. It runs through rows as selected text does, so that its area is
 * its share of the file, however short it is.
 * @param {Box} tile
 * @param {number} from A share of the file, as is to.
 * @param {number} to
 * @returns {Box[]}
 */
function flow({ x, y, w, h }, from, to) {
  const rowHeight = 2;
  const rows = Math.max(1, Math.round(h / rowHeight)),
    start = from * rows,
    end = to * rows;
  const first = Math.floor(start),
    last = Math.floor(end);
  /** @type {(top: number, bottom: number, left: number, right: number) => Box} */
  const box = (top, bottom, left, right) => ({
    x: x + left * w,
    y: y + (top * h) / rows,
    w: (right - left) * w,
    h: ((bottom - top) * h) / rows,
  });
  if (first === last) return [box(first, first + 1, start - first, end - first)];
  return [box(first, first + 1, start - first, 1), box(first + 1, last, 0, 1), box(last, last + 1, 0, end - last)];
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 */
function stripes(pen, colour) {
  const size = 5,
    swatch = new OffscreenCanvas(size, size);
  const brush = /** @type {OffscreenCanvasRenderingContext2D} */ (swatch.getContext("2d"));
  brush.fillStyle = colour;
  for (let y = 0; y < size; y++) for (let i = 0; i < 3; i++) brush.fillRect((size - y + i) % size, y, 1, 1);
  return pen.createPattern(swatch, "repeat") ?? colour;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Tile[]} tiles
 * @param {Set<Item> | null} found The files to pick out, if there is a search.
 */
function paint(canvas, tiles, found) {
  const ratio = devicePixelRatio;
  canvas.width = Math.round(canvas.clientWidth * ratio);
  canvas.height = Math.round(canvas.clientHeight * ratio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const colours = palette(),
    family = getComputedStyle(canvas).fontFamily,
    pointed = stripes(pen, colours.leads);
  /** @param {number} n */
  const snap = (n) => Math.round(n * ratio) / ratio;
  pen.scale(ratio, ratio);
  pen.textBaseline = "middle";

  /**
   * Shortens a text to a width, or to nothing if too little would be left.
   * @param {string} text
   * @param {number} width
   */
  function fitted(text, width) {
    const whole = pen.measureText(text).width;
    if (whole <= width) return text;
    let keep = Math.floor((text.length * width) / whole);
    while (keep > 4 && pen.measureText(`${text.slice(0, keep)}…`).width > width) keep--;
    return keep > 4 ? `${text.slice(0, keep).replace(/[._]$/, "")}…` : "";
  }

  /** @type {Box[]} What is too small to be seen without a ring. */
  const specks = [];
  /** @type {Tile[]} */
  const flagged = [];
  /** In square pixels. */
  const speckArea = 30;

  /**
   * @param {Tile} tile
   * @param {ResidentFile} file
   */
  function paintFile(tile, file) {
    const { item } = tile;
    const gap = Math.min(tile.w, tile.h) > 7 ? 1 : Math.min(tile.w, tile.h) * ratio > 3 ? 1 / ratio : 0;
    const x = snap(tile.x),
      y = snap(tile.y);
    const w = snap(tile.x + tile.w) - x - gap,
      h = snap(tile.y + tile.h) - y - gap;
    const dimmed = found !== null && !found.has(item),
      evidence = hasEvidence(item);
    pen.globalAlpha = dimmed ? 0.25 : 1;
    pen.fillStyle = colours[file.depth];
    pen.fillRect(x, y, w, h);
    /** @type {Box[]} */
    const painted = [];
    /** @type {(style: string | CanvasPattern, above: number, tokens: number) => Box} */
    const band = (style, above, tokens) => {
      const boxes = flow({ x, y, w, h }, above / file.tokens, (above + tokens) / file.tokens);
      pen.fillStyle = style;
      for (const box of boxes) pen.fillRect(box.x, snap(box.y), box.w, snap(box.y + box.h) - snap(box.y));
      if (style !== pointed) painted.push(...boxes);
      return boxes[0];
    };
    for (const place of item.pointers) band(pointed, place.above, place.tokens);
    let above = 0,
      shown;
    for (const [sight, tokens] of evidence ? bandsOf(file) : []) {
      if (sight !== file.depth) shown = band(colours[sight], above, tokens);
      above += tokens;
    }
    for (const place of linesInDiff(item)) band(colours.changed, place.above, place.tokens);

    if (found) {
      if (!dimmed && found.size < 200 && w * h < speckArea) specks.push({ x, y, w, h });
    } else if (isFlagged(item)) {
      flagged.push(tile);
      return;
    } else if (shown && (w * h * (item.seen.verbatim + item.seen.compressed)) / file.tokens < speckArea) {
      specks.push(shown);
    }
    const nameHeight = 18;
    // A name must not cover the bands that it names.
    const top = [y, y + h - nameHeight].find(
      (at) => !painted.some((box) => box.y < at + nameHeight && box.y + box.h > at),
    );
    if (w < 40 || h < nameHeight || top === undefined) return;
    pen.font = `${evidence ? 600 : 400} 11px ${family}`;
    pen.fillStyle = colours.ink;
    pen.fillText(fitted(oneLine(item.name), w - 9), x + 4.5, top + 9.5);
  }

  /** @param {Tile} tile */
  function paintTile(tile) {
    if (tile.item.file) return paintFile(tile, tile.item.file);
    if (tile.titled) {
      pen.globalAlpha = 1;
      pen.font = tile.level ? `500 11px ${family}` : `650 12px ${family}`;
      pen.fillStyle = tile.level ? colours.soft : colours.ink;
      pen.fillText(fitted(`${oneLine(tile.item.name)}/`, tile.w - 8), tile.x + 3, tile.y + titleHeight / 2 + 1);
    }
    tile.inner.forEach(paintTile);
  }

  /** Frames the files that changed or need a check, and names each where that hides no other. */
  function paintFlags() {
    const leastSide = 10,
      labelHeight = 15,
      mostLabels = 60;
    flagged.sort((a, b) => Number(!a.item.change) - Number(!b.item.change));
    /** @type {(at: number, size: number, room: number) => number} */
    const within = (at, size, room) => snap(Math.max(1, Math.min(at, room - size - 1)));
    const frames = flagged.map(({ x, y, w, h }) => {
      const wide = Math.max(w, leastSide),
        high = Math.max(h, leastSide);
      return {
        x: within(x + (w - wide) / 2, wide, canvas.clientWidth),
        w: snap(wide),
        y: within(y + (h - high) / 2, high, canvas.clientHeight),
        h: snap(high),
      };
    });
    const taken = [...frames];
    /** @type {(a: Box) => boolean} */
    const isFree = (a) =>
      a.x >= 0 &&
      a.y >= 0 &&
      a.x + a.w <= canvas.clientWidth &&
      a.y + a.h <= canvas.clientHeight &&
      !taken.some((b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h);
    pen.lineWidth = 2;
    pen.font = `600 11px ${family}`;
    frames.forEach(({ x, y, w, h }, i) => {
      const { item } = flagged[i],
        colour = item.change ? colours.changed : colours.check;
      pen.strokeStyle = colour;
      pen.strokeRect(x, y, w, h);
      if (i >= mostLabels) return;
      // The word tells the two apart for those who cannot tell red from green.
      const name = (needsCheck(item) ? "check " : "") + fitted(oneLine(item.name), 170);
      const width = pen.measureText(name).width + 8;
      const corners = [y - labelHeight - 1, y + h + 1].flatMap((top) => [
        [x - 1, top],
        [x + w + 1 - width, top],
      ]);
      const label = [...corners, [x + w + 1, y - 1], [x - width - 1, y - 1]]
        .map(([left, top]) => ({ x: left, y: top, w: width, h: labelHeight }))
        .find(isFree);
      if (!label) return;
      taken.push(label);
      pen.fillStyle = colour;
      pen.beginPath();
      pen.roundRect(label.x, label.y, label.w, label.h, 3);
      pen.fill();
      pen.fillStyle = colours.card;
      pen.fillText(name, label.x + 4, label.y + labelHeight / 2 + 0.5);
    });
  }

  tiles.forEach(paintTile);
  pen.globalAlpha = 1;
  pen.lineWidth = 1.25;
  pen.strokeStyle = found ? colours.ink : colours.verbatim;
  for (const { x, y, w, h } of specks) {
    pen.beginPath();
    pen.arc(x + w / 2, y + h / 2, 6, 0, 2 * Math.PI);
    pen.stroke();
  }
  paintFlags();
}
