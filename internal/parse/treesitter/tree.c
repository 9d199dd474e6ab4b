#include "tree.h"

typedef struct {
  const void *tree, *id;
  uint32_t context[3];
} TSTreeCursor;

void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const void *language);
void *ts_parser_parse_string(void *parser, const void *old, const char *text, uint32_t length);
TSNode ts_tree_root_node(const void *tree);
uint16_t ts_node_symbol(TSNode node);
uint32_t ts_node_start_byte(TSNode node);
uint32_t ts_node_end_byte(TSNode node);
uint32_t ts_node_named_child_count(TSNode node);
bool ts_node_is_named(TSNode node);
bool ts_node_is_extra(TSNode node);
TSTreeCursor ts_tree_cursor_new(TSNode node);
void ts_tree_cursor_delete(TSTreeCursor *cursor);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *cursor);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *cursor);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *cursor);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *cursor);

static resident_node describe(TSNode node, uint16_t field) {
  return (resident_node){node, ts_node_start_byte(node), ts_node_end_byte(node), ts_node_symbol(node), field};
}

// A parser serves one text, so no state passes from file to file. The tree is
// never deleted: it goes with the arena.
resident_node *resident_parse(const void *language, const char *text, uint32_t length) {
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  void *tree = ts_parser_parse_string(parser, NULL, text, length);
  ts_parser_delete(parser);
  if (!tree) return NULL;
  resident_node *root = resident_alloc(sizeof *root);
  *root = describe(ts_tree_root_node(tree), 0);
  return root;
}

resident_nodes resident_children(const resident_node *parent) {
  resident_nodes out = {NULL, 0};
  uint32_t count = ts_node_named_child_count(parent->node);
  if (count == 0) return out;
  out.nodes = resident_alloc(count * sizeof *out.nodes);
  TSTreeCursor cursor = ts_tree_cursor_new(parent->node);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more; more = ts_tree_cursor_goto_next_sibling(&cursor)) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    // This version of the cursor gives a comment its parent's alias, and so its parent's type.
    if (ts_node_is_extra(node)) node.context[3] = 0;
    if (!ts_node_is_named(node)) continue;
    out.nodes[out.count++] = describe(node, ts_tree_cursor_current_field_id(&cursor));
    if (out.count == count) break;
  }
  ts_tree_cursor_delete(&cursor);
  return out;
}
