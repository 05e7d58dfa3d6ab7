import type { Tree } from "../../git/tree.ts";
import type { Workspace } from "../change/workspace.ts";
import type { Checkout } from "./checkout/open.ts";
import type { TestChanges } from "./touched.ts";

/** One change under test. */
export interface Trial {
  workspace: Workspace;
  changes: TestChanges;
  head: Checkout;
  /** Each call makes a checkout of the base in which nothing has run. */
  base(): Promise<Checkout>;
  /** The same for the head, or for a commit that differs from it only in its tests and their configuration. */
  variant(tree: Tree): Promise<Checkout>;
}
