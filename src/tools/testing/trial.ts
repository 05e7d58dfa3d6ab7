import type { Tree } from "../git/tree.ts";
import type { Workspace } from "../workspace.ts";
import type { Site } from "./site/site.ts";
import type { TestChanges } from "./touched.ts";

/** One change under test. */
export interface Trial {
  workspace: Workspace;
  changes: TestChanges;
  head: Site;
  /** The base is checked out only when a result calls for it. */
  base(): Promise<Site>;
  /** A site for a commit that differs from the head in its tests and their configuration. */
  variant(tree: Tree): Promise<Site>;
}
