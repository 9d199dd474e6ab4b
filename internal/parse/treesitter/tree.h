// The part of tree-sitter's C interface that this package calls, and the
// functions that it adds. Tree-sitter itself is compiled by its Go module, whose
// headers cannot be included from another module.
#ifndef RESIDENT_TREE_H
#define RESIDENT_TREE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint32_t context[4];
  uintptr_t id, tree;
} TSNode;

typedef struct {
  TSNode node;
  uint32_t start, end;
  uint16_t symbol, field;
} resident_node;

typedef struct {
  resident_node *nodes;
  uint32_t count;
} resident_nodes;

uint16_t ts_language_field_id_for_name(const void *language, const char *name, uint32_t length);

resident_node *resident_parse(const void *language, const char *text, uint32_t length);
resident_nodes resident_children(const resident_node *parent);

// The exit status of a process whose arena is full.
enum { resident_exit_memory = 71 };

void resident_arena_open(size_t limit);
void resident_arena_close(void);
void *resident_alloc(size_t size);

#endif
