// Laying a folder out as tiles.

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
  for (let first = 0; first < list.length;) {
    const side = Math.max(Math.min(w, h), 1e-9);
    let end = first,
      area = 0;
    for (let best = Infinity; end < list.length; end++) {
      const next = list[end].tokens * scale;
      const squared = ((area + next) / side) ** 2;
      const worst = Math.max((list[first].tokens * scale) / squared, squared / next);
      if (worst > best) break;
      best = worst;
      area += next;
    }
    const thickness = area / side,
      upright = w >= h;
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
    const inner = item.file
      ? []
      : layOut(item, { x: x + margin, y: y + top, w: w - 2 * margin, h: h - top - margin }, level + 1);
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
  if (!inner) return tile;
  const matters = hasEvidence(inner.item) || inner.item.pointers.length > 0 || isFlagged(inner.item);
  return matters || inner.w * inner.h > 120 ? inner : tile;
}

/**
 * @param {Tile[]} tiles
 * @param {Item} item
 * @returns {Tile | undefined}
 */
function tileOf(tiles, item) {
  const tile = tiles.find((t) => `${item.path}/`.startsWith(`${t.item.path}/`));
  return !tile || tile.item === item ? tile : tileOf(tile.inner, item);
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
