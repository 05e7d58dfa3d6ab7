// What a commit holds beside git's own objects: submodules and Git LFS content.

/** What git holds in place of a file that Git LFS keeps. */
export interface Pointer {
  path: string;
  oid: string;
  size: number;
}

export interface Submodule {
  path: string;
  commit: string;
  name: string;
  /** As `.gitmodules` writes it. */
  url?: string;
}

/** Where a checkout gets what a repository holds, inside git's objects and beside them. */
export interface Store {
  gitDir: string;
  objects: string;
  isMirror?: boolean;
  /** The store that has the submodule's commit, or why there is none. `trustedUrl` does not come from the change. */
  submodule(submodule: Submodule, trustedUrl: string | undefined, signal?: AbortSignal): Promise<Store | string>;
  /** For each pointer, the files that may hold its content. */
  largeFiles(pointers: Pointer[]): Promise<(pointer: Pointer) => string[]>;
}

/** Something of its commit that a checkout does not hold. */
export interface Gap {
  /** From the checkout's top. */
  path: string;
  kind: "submodule" | "content";
  why: string;
}
