// Tree-sitter allocates from one block of memory. That caps a parse at the same
// byte on every run and platform, and drops a whole tree at no cost.
#include <stdlib.h>
#include <string.h>

#include "tree.h"

void ts_set_allocator(void *(*malloc_fn)(size_t), void *(*calloc_fn)(size_t, size_t),
                      void *(*realloc_fn)(void *, size_t), void (*free_fn)(void *));

enum {
  // Sizes are rounded up to a multiple of step as far as small, which covers
  // nearly every node, and to a power of two beyond.
  step = 8,
  small = 512,
  classes = small / step + 64,
  // Reserved at the least, so that ordinary files share one block. Pages that
  // are never touched cost nothing.
  least_block = 64 << 20,
  // A block of which more was touched goes back to the system after the parse.
  most_kept = 12 << 20,
};

static char *block;
static size_t reserved, allowed, used;
// Freed pieces by size class, each holding the address of the next.
static void *spare[classes];

static size_t class_of(size_t size) {
  if (size <= small) return size ? (size + step - 1) / step : 1;
  size_t class = small / step;
  for (size_t room = small; room < size; room *= 2) class++;
  return class;
}

static size_t room_of(size_t class) {
  return class <= small / step ? class * step : (size_t)small << (class - small / step);
}

// Each piece is preceded by its size class.
static uint64_t *header(void *piece) { return (uint64_t *)piece - 1; }

static bool in_arena(void *piece) { return (uintptr_t)piece - (uintptr_t)block < reserved; }

void *resident_alloc(size_t size) {
  if (size > allowed) _Exit(resident_exit_memory);
  size_t class = class_of(size);
  void *piece = spare[class];
  if (piece) {
    spare[class] = *(void **)piece;
    return piece;
  }
  piece = block + used + sizeof(uint64_t);
  used += sizeof(uint64_t) + room_of(class);
  if (used > allowed) _Exit(resident_exit_memory);
  *header(piece) = class;
  return piece;
}

static void arena_free(void *piece) {
  if (!in_arena(piece)) {
    free(piece);
    return;
  }
  *(void **)piece = spare[*header(piece)];
  spare[*header(piece)] = piece;
}

static void *arena_calloc(size_t count, size_t size) {
  return memset(resident_alloc(count * size), 0, count * size);
}

static void *arena_realloc(void *piece, size_t size) {
  if (!piece) return resident_alloc(size);
  if (!in_arena(piece)) return realloc(piece, size);
  size_t room = room_of(*header(piece));
  if (size <= room) return piece;
  void *larger = memcpy(resident_alloc(size), piece, room);
  arena_free(piece);
  return larger;
}

void resident_arena_open(size_t limit) {
  if (reserved < limit) {
    free(block);
    reserved = limit < least_block ? least_block : limit;
    block = malloc(reserved);
    if (!block) _Exit(resident_exit_memory);
  }
  allowed = limit;
  used = 0;
  memset(spare, 0, sizeof spare);
  ts_set_allocator(resident_alloc, arena_calloc, arena_realloc, arena_free);
}

void resident_arena_close(void) {
  ts_set_allocator(NULL, NULL, NULL, NULL);
  if (used > most_kept) {
    free(block);
    block = NULL;
    reserved = 0;
  }
}
