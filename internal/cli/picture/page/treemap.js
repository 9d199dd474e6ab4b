
// Laying a folder out as tiles, and painting them. A canvas keeps ten thousand files quick.

/**
 * @typedef {{x: number, y: number, w: number, h: number}} Box
 * @typedef {Box & {item: Item, level: number, titled: boolean, inner: Tile[]}} Tile
 */

/** The height of a title, in pixels. */
const titleHeight = 19;

/**
 * Divides a box in rows that keep the tiles near square (Bruls, Huizing and van Wijk, 2000).
 * @param {Item[]} list Largest first, and none empty.
 * @param {Box} box
 * @returns {Box[]}
 */
function squarify(list, { x, y, w, h }) {
  const scale = (w * h) / list.reduce((sum, item) => sum + item.tokens, 0);
  /** @type {Box[]} */
  const boxes = [];
  for (let first = 0; first < list.length; ) {
    const side = Math.max(Math.min(w, h), 1e-9);
    let end = first, area = 0;
    for (let best = Infinity; end < list.length; end++) {
      const next = list[end].tokens * scale;
      const squared = ((area + next) / side) ** 2;
      const worst = Math.max((list[first].tokens * scale) / squared, squared / next);
      if (worst > best) break;
      best = worst;
      area += next;
    }
    const thickness = area / side, upright = w >= h;
    for (let along = 0; first < end; first++) {
      const length = (list[first].tokens * scale) / thickness;
      boxes.push(upright ? { x, y: y + along, w: thickness, h: length } : { x: x + along, y, w: length, h: thickness });
      along += length;
    }
    if (upright) [x, w] = [x + thickness, w - thickness];
    else [y, h] = [y + thickness, h - thickness];
  }
  return boxes;
}

/**
 * @param {Item} folder
 * @param {Box} box
 * @returns {Tile[]}
 */
function layOut(folder, box, level = 0) {
  if (box.w <= 0 || box.h <= 0) return [];
  const list = folder.children.filter((item) => item.tokens > 0);
  return squarify(list, box).map(({ x, y, w, h }, i) => {
    const item = list[i];
    // Titles and margins take area from the files, so only roomy folders near the top get them.
    const titled = !item.file && level < 2 && w > 64 && h > 3 * titleHeight;
    const margin = titled ? 2 : Math.min(w, h) > 24 ? 0.75 : 0;
    const top = titled ? titleHeight : margin;
    const inner = item.file ? [] : layOut(item, { x: x + margin, y: y + top, w: w - 2 * margin, h: h - top - margin }, level + 1);
    return { x, y, w, h, item, level, titled, inner };
  });
}

/**
 * The tile that a click at a point means: the innermost that is large enough to aim at.
 * @param {Tile[]} tiles
 * @param {number} x
 * @param {number} y
 * @returns {Tile | undefined}
 */
function tileAt(tiles, x, y) {
  const tile = tiles.find((t) => x >= t.x && x < t.x + t.w && y >= t.y && y < t.y + t.h);
  const inner = tile && tileAt(tile.inner, x, y);
  return inner && (inner.w * inner.h > 120 || hasEvidence(inner.item) || inner.item.pointers.length > 0) ? inner : tile;
}

/**
 * The tile beside another in a direction.
 * @param {Tile[]} tiles
 * @param {Tile} from
 * @param {[number, number]} direction
 */
function neighbourOf(tiles, from, [dx, dy]) {
  const x = dx ? from.x + (dx > 0 ? from.w : 0) + dx / 100 : from.x + from.w / 2;
  const y = dy ? from.y + (dy > 0 ? from.h : 0) + dy / 100 : from.y + from.h / 2;
  return tiles.find((t) => x >= t.x && x <= t.x + t.w && y >= t.y && y <= t.y + t.h);
}

/** The theme's colours, as a canvas needs them. */
function palette() {
  const probe = byId("canvas");
  return Object.fromEntries([...sights, "leads", "changed", "card", "ink", "soft"].map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  }));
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
  const colours = palette(), family = getComputedStyle(canvas).fontFamily;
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

  /** @type {Box[]} */
  const specks = [];

  /**
   * @param {Tile} tile
   * @param {ResidentFile} file
   */
  function paintFile(tile, file) {
    const gap = Math.min(tile.w, tile.h) > 7 ? 1 : Math.min(tile.w, tile.h) * ratio > 3 ? 1 / ratio : 0;
    const x = snap(tile.x), y = snap(tile.y);
    const w = snap(tile.x + tile.w) - x - gap, h = snap(tile.y + tile.h) - y - gap;
    const dimmed = found !== null && !found.has(tile.item), evidence = hasEvidence(tile.item);
    pen.globalAlpha = dimmed ? 0.25 : 1;
    pen.fillStyle = colours[file.depth];
    pen.fillRect(x, y, w, h);
    /** @type {(kind: string, above: number, tokens: number, width?: number) => void} */
    const band = (kind, above, tokens, width = w) => {
      // A single line still gets a band that can be seen.
      const height = Math.min(h, Math.max(1.5, (h * tokens) / file.tokens));
      pen.fillStyle = colours[kind];
      pen.fillRect(x, snap(y + Math.min(h - height, (h * above) / file.tokens)), width, snap(height));
    };
    for (const place of tile.item.pointers) band("leads", place.above, place.tokens);
    let above = 0;
    for (const [sight, tokens] of evidence ? bandsOf(file) : []) {
      if (sight !== file.depth) band(sight, above, tokens);
      above += tokens;
    }
    // Only at the edge, so that the band beside it still says whether the lines are shown.
    for (const place of file.changed ?? []) band("changed", place.above, place.tokens, Math.min(w / 3, 8));
    if (!dimmed && (found ? found.size < 200 : evidence) && w * h < 40) specks.push({ x, y, w, h });
    // A name must not cover the bands that it names.
    if (w < 40 || h < (evidence ? 40 : 18)) return;
    pen.font = `${evidence ? 600 : 400} 11px ${family}`;
    const name = fitted(oneLine(tile.item.name), w - 9);
    if (evidence && name) {
      pen.fillStyle = colours.card;
      pen.beginPath();
      pen.roundRect(x + 2, y + 2, pen.measureText(name).width + 5, 14, 3);
      pen.fill();
    }
    pen.fillStyle = colours.ink;
    pen.fillText(name, x + 4.5, y + 9.5);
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

  tiles.forEach(paintTile);
  // In a large tree the files that matter are a few pixels each, so they get a ring.
  pen.globalAlpha = 1;
  pen.lineWidth = 1.25;
  pen.strokeStyle = found ? colours.ink : colours.verbatim;
  for (const { x, y, w, h } of specks) {
    pen.beginPath();
    pen.arc(x + w / 2, y + h / 2, 6, 0, 2 * Math.PI);
    pen.stroke();
  }
}
