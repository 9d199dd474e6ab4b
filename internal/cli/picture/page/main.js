// What is open, and the keys, clicks and addresses that change it.

const map = byId("map");
const fileArea = byId("file");
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

const state = {
  /** The folder or file that is open. */
  at: root,
  /** @type {Tile[]} */
  tiles: [],
  /** @type {Item | undefined} The tile that the keys are on. */
  chosen: undefined,
  /** @type {Query | null} */
  query: null,
  /** @type {Found | null} */
  found: null,
  tab: 0,
  /** @type {{link: HTMLElement, from: Item} | null} The list's link that opened the file, and what was open before. */
  opener: null,
  /** @type {{tab: number, focus: Element | null}} Where Escape leads from the search box. */
  beforeSearch: { tab: 0, focus: null },
};

const filesTab = 1;
// Made once, so that its links can have the focus again.
const answer = answerPanel();
/** @type {[string, () => HTMLElement[]][]} */
const panels = [
  ["Answer", () => answer],
  [
    "Files",
    () =>
      state.found
        ? foundPanel(state.found, state.query)
        : folderPanel(state.at.file ? (state.at.parent ?? root) : state.at),
  ],
  [`Skipped ${thousands(residency.skipped.length)}`, skippedPanel],
  ["Header", headerPanel],
];
const tabs = panels.map(([label], i) => {
  const tab = el("button", label);
  Object.assign(tab, { id: `tab${i}`, role: "tab" });
  tab.setAttribute("aria-controls", "panel");
  tab.addEventListener("click", () => showTab(i));
  return tab;
});

/** @param {number} index */
function showTab(index) {
  state.tab = index;
  tabs.forEach((tab, i) => Object.assign(tab, { ariaSelected: String(i === index), tabIndex: i === index ? 0 : -1 }));
  byId("panel").setAttribute("aria-labelledby", tabs[index].id);
  byId("panel").replaceChildren(...panels[index][1]());
  byId("panel").scrollTop = 0;
  markLinks();
}

function markLinks() {
  for (const link of document.querySelectorAll("a"))
    link.ariaCurrent = link.dataset.path === state.at.path ? "true" : null;
}

function drawMap() {
  if (map.hidden) return;
  state.tiles = layOut(state.at, { x: 0, y: 0, w: map.clientWidth, h: map.clientHeight });
  paint(
    /** @type {HTMLCanvasElement} */ (byId("canvas")),
    state.tiles,
    state.found && new Set(state.found.hits.map(({ item }) => item)),
  );
  byId("nothing").hidden = state.tiles.length > 0;
  markChosen();
}

function drawFile() {
  fileArea.replaceChildren(...(state.at.file ? fileView(state.at, state.at.file, state.query) : []));
}

function focusStage() {
  (state.at.file ? fileArea : map).focus({ preventScroll: true });
}

/**
 * Outlines a tile and says what it is, beside a point or else beside the tile.
 * @param {Tile} [tile]
 * @param {{x: number, y: number}} [point]
 */
function mark(tile, point) {
  const marker = byId("marker"),
    tip = byId("tip");
  marker.hidden = tip.hidden = !tile;
  if (!tile) return;
  Object.assign(marker.style, {
    left: `${tile.x}px`,
    top: `${tile.y}px`,
    width: `${Math.max(tile.w, 5)}px`,
    height: `${Math.max(tile.h, 5)}px`,
  });
  tip.replaceChildren(tipView(tile.item));
  const { x, y } = point ?? { x: tile.x + tile.w / 2, y: tile.y + tile.h / 2 },
    away = 14;
  /** @type {(at: number, size: number, room: number) => string} */
  const beside = (at, size, room) => `${Math.max(0, at + away + size <= room ? at + away : at - away - size)}px`;
  Object.assign(tip.style, {
    left: beside(x, tip.offsetWidth, map.clientWidth),
    top: beside(y, tip.offsetHeight, map.clientHeight),
  });
}

function chosenTile() {
  return state.tiles.find((tile) => tile.item === state.chosen) ?? state.tiles.at(0);
}

function markChosen() {
  const tile = map.matches(":focus-visible") ? chosenTile() : undefined;
  mark(tile);
  if (tile)
    byId("spoken").textContent = `${oneLine(tile.item.name)}: ${sizeWords(tile.item)}. ${sightWords(tile.item)}.`;
}

/** Shows what the address names, so that links and the browser's Back button work. */
function route() {
  const [, encoded, line] = /^#\/([^:]*):?(\d*)/.exec(location.hash) ?? [];
  let item = root;
  try {
    item = items.get(decodeURIComponent(encoded ?? "")) ?? root;
  } catch {
    // An address that was typed wrongly opens the root.
  }
  const before = state.at;
  // On the way up, the keys stay on the tile that was left.
  state.chosen = item.children.find((child) => `${before.path}/`.startsWith(`${child.path}/`));
  state.at = item;
  document.body.classList.remove("searching");
  map.hidden = item.file !== null;
  fileArea.hidden = item.file === null;
  fileArea.ariaLabel = oneLine(item.path);
  drawFile();
  byId("crumbs").replaceChildren(...crumbsView(item));
  byId("legend").replaceChildren(...legendView(item));
  const listChanged = (item.file ? item.parent : item) !== (before.file ? before.parent : before);
  if (state.tab === filesTab && !state.found && listChanged) showTab(filesTab);
  markLinks();
  drawMap();

  const target = targetIn(fileArea, Number(line));
  fileArea.scrollTop = 0;
  if (item !== before || item.file) byId("crumbs").scrollIntoView({ block: "nearest" });
  target?.classList.add("target");
  target?.scrollIntoView({ block: line ? "start" : "center", inline: "nearest" });
}

/** @param {string} address */
function visit(address) {
  if (address !== location.hash) history.pushState(null, "", address);
  state.opener = null;
  route();
  focusStage();
}

/** Goes back to the link that opened a file, so that Tab goes on down its list, or else up a folder. */
function leave() {
  const { opener } = state;
  if (!opener?.link.isConnected) return go(state.at.parent);
  go(opener.from);
  opener.link.focus();
}

/** @param {Item | null | undefined} item */
function go(item) {
  if (item) visit(addressOf(item.path));
}

/** @param {MouseEvent} event */
function pointOf(event) {
  const box = map.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

/** @type {Map<string, [number, number]>} */
const arrows = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

/** @param {KeyboardEvent | MouseEvent} event */
function isBrowserKey(event) {
  return event.altKey || event.ctrlKey || event.metaKey;
}

/** @param {Event} event */
function linkOf(event) {
  return event.target instanceof Element ? event.target.closest("a") : null;
}

// Left to the browser, a link to what is already open would do nothing.
document.addEventListener("click", (event) => {
  const link = linkOf(event),
    address = link?.getAttribute("href");
  if (!link || !address || isBrowserKey(event) || event.shiftKey) return;
  event.preventDefault();
  const from = state.opener?.from ?? (state.at.file ? (state.at.parent ?? root) : state.at);
  visit(address);
  if (state.at.file && byId("panel").contains(link)) state.opener = { link, from };
});

// A row under the pointer or the keys shows where its file is.
for (const type of ["pointerover", "focusin"]) {
  byId("panel").addEventListener(type, (event) => {
    const item = items.get(linkOf(event)?.dataset.path ?? "");
    mark(item && tileOf(state.tiles, item));
  });
}
for (const type of ["pointerleave", "focusout"]) byId("panel").addEventListener(type, markChosen);

map.addEventListener("keydown", (event) => {
  const tile = chosenTile(),
    direction = arrows.get(event.key);
  if (!tile || isBrowserKey(event)) return;
  const index = state.tiles.indexOf(tile);
  if (event.key === "Enter" || event.key === " ") go(tile.item);
  // Left and right go by size, which reaches every tile. Up and down go by place.
  else if (direction?.[0]) state.chosen = (state.tiles[index + direction[0]] ?? tile).item;
  else if (direction) state.chosen = (neighbourOf(state.tiles, tile, direction) ?? tile).item;
  else if (event.key === "Home" || event.key === "End")
    state.chosen = state.tiles.at(event.key === "Home" ? 0 : -1)?.item;
  else return;
  event.preventDefault();
  markChosen();
});
map.addEventListener("pointermove", (event) => {
  const point = pointOf(event);
  mark(tileAt(state.tiles, point.x, point.y), point);
});
map.addEventListener("click", (event) => {
  const point = pointOf(event);
  go(tileAt(state.tiles, point.x, point.y)?.item);
});
for (const type of ["pointerleave", "focus", "blur"]) map.addEventListener(type, markChosen);

byId("tabs").addEventListener("keydown", (event) => {
  const step = arrows.get(event.key)?.[0];
  if (!step || isBrowserKey(event)) return;
  showTab((state.tab + step + tabs.length) % tabs.length);
  tabs[state.tab].focus();
});

function search() {
  if (!state.query) state.beforeSearch.tab = state.tab;
  state.query = queryOf(searchBox.value);
  state.found = state.query && findFiles(state.query);
  if (state.found) byId("spoken").textContent = foundWords(state.found);
  document.body.classList.toggle("searching", state.found !== null);
  showTab(state.query ? filesTab : state.beforeSearch.tab);
  drawFile();
  drawMap();
}
searchBox.addEventListener("input", search);
searchBox.addEventListener("focus", () => state.query && search());
searchBox.addEventListener("blur", () => (state.beforeSearch.focus = null));

document.addEventListener("keydown", (event) => {
  if (isBrowserKey(event)) return;
  const typing = event.target === searchBox;
  if (typing && event.key === "Enter") {
    if (state.found) byId("panel").querySelector("a")?.click();
  } else if (typing && event.key === "Escape") {
    searchBox.value = "";
    const { focus } = state.beforeSearch;
    if (state.query) search();
    if (focus instanceof HTMLElement && focus !== document.body) focus.focus();
    if (document.activeElement === searchBox) focusStage();
  } else if (!typing && event.key === "/") {
    state.beforeSearch.focus = document.activeElement;
    searchBox.focus();
    searchBox.select();
  } else if (!typing && (event.key === "Escape" || event.key === "Backspace")) {
    leave();
  } else if (event.target === document.body && arrows.has(event.key)) {
    focusStage(); // not on load, when the first tile's tip would cover the map
  } else {
    return;
  }
  event.preventDefault();
});

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function otherTheme() {
  const theme = document.documentElement.dataset.theme ?? (systemIsDark.matches ? "dark" : "light");
  return theme === "dark" ? "light" : "dark";
}

function drawTheme() {
  byId("theme").textContent = otherTheme() === "dark" ? "Dark theme" : "Light theme";
  drawMap();
}
byId("theme").addEventListener("click", () => {
  document.documentElement.dataset.theme = otherTheme();
  drawTheme();
});
systemIsDark.addEventListener("change", drawTheme);

drawHeader();
byId("tabs").append(...tabs);
showTab(0);
drawTheme();
route();
addEventListener("hashchange", () => visit(location.hash));
new ResizeObserver(drawMap).observe(map);
