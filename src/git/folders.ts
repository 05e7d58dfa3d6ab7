/** The folder that holds `path`; the repository root is "". */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** The folders around `path`, nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  for (let folder = folders[0]; folder; folder = folders.at(-1)) folders.push(folderOf(folder));
  return folders;
}

export function inFolder(folder: string, path: string): string {
  return folder && path ? `${folder}/${path}` : folder || path;
}

export function append<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
