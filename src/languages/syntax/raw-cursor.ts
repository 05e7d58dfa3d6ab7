import type { Tree } from "web-tree-sitter";

type Step = (tree: number) => number;
type CursorCall =
  | "new"
  | "delete"
  | "goto_first_child"
  | "goto_next_sibling"
  | "goto_parent"
  | "current_node_type_id"
  | "current_field_id"
  | "start_index"
  | "end_index";

/** Handed to `Parser.init`, which adds the WebAssembly module's exports to it. */
export const wasm = {} as Record<`_ts_tree_cursor_${CursorCall}_wasm` | "_ts_tree_root_node_wasm", Step>;

export type RawCursor = Record<"down" | "next" | "up" | "typeId" | "fieldId" | "start" | "end" | "free", Step> & {
  /** What each step is called with. */
  tree: number;
};

/**
 * A cursor at the root of `tree`. The library's own copies its state into WebAssembly and out again at each step, which
 * is half the cost of a walk. This one leaves it there, so no node may be looked at until it is freed.
 */
export function rawCursor(tree: Tree): RawCursor {
  const address = (tree as unknown as [number])[0];
  wasm._ts_tree_root_node_wasm(address);
  wasm._ts_tree_cursor_new_wasm(address);
  return {
    tree: address,
    down: wasm._ts_tree_cursor_goto_first_child_wasm,
    next: wasm._ts_tree_cursor_goto_next_sibling_wasm,
    up: wasm._ts_tree_cursor_goto_parent_wasm,
    typeId: wasm._ts_tree_cursor_current_node_type_id_wasm,
    fieldId: wasm._ts_tree_cursor_current_field_id_wasm,
    start: wasm._ts_tree_cursor_start_index_wasm,
    end: wasm._ts_tree_cursor_end_index_wasm,
    free: wasm._ts_tree_cursor_delete_wasm,
  };
}
