import type { Repository } from "../repository.ts";
import { readTree, type Tree, type TreeEntry } from "../tree.ts";

const TREES_KEPT = 4;
const CHARACTERS_KEPT = 32 * 2 ** 20;

/**
 * Reads the trees of successive commits. One commit's head is the next one's base and they share most of their files,
 * so recent trees and texts are kept: starting git costs more than anything else that a small change needs.
 */
export function successiveTrees(repo: Repository): (commit: string) => Promise<Tree> {
  const trees = new Map<string, Promise<Tree>>();
  const byBlob = new Map<string, string>();
  let characters = 0;

  function keep(blob: string, text: string): void {
    if (byBlob.has(blob)) return;
    characters += text.length;
    byBlob.set(blob, text);
    for (const [oldest, { length }] of byBlob) {
      if (characters <= CHARACTERS_KEPT) break;
      byBlob.delete(oldest);
      characters -= length;
    }
  }

  function withKeptTexts(tree: Tree): Tree {
    async function* texts(paths: Iterable<string>): AsyncGenerator<[TreeEntry, string]> {
      const wanted = [...paths].flatMap((path) => tree.files.get(path) ?? []);
      const kept = wanted.map(({ blob }) => byBlob.get(blob));
      const unread = tree.texts(wanted.filter((_, index) => kept[index] === undefined).map(({ path }) => path));
      for (const [index, entry] of wanted.entries()) {
        const text: string = kept[index] ?? (await unread.next()).value[1];
        keep(entry.blob, text);
        yield [entry, text];
      }
    }
    return { ...tree, texts, text: async (path) => (await texts([path]).next()).value?.[1] };
  }

  return (commit) => {
    const tree = trees.get(commit) ?? readTree(repo, commit).then(withKeptTexts);
    trees.set(commit, tree);
    for (const old of [...trees.keys()].slice(0, -TREES_KEPT)) trees.delete(old);
    return tree;
  };
}
