export function compareValues<Value extends string | number | bigint>(a: Value, b: Value): number {
  return a < b ? -1 : Number(a > b);
}

/** The first difference between two lists; `compare` is handed `undefined` past the end of the shorter. */
export function compareLists<Item>(
  a: Item[],
  b: Item[],
  compare: (a: Item | undefined, b: Item | undefined) => number,
): number {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const order = compare(a[index], b[index]);
    if (order !== 0) return order;
  }
  return 0;
}

/** Dotted numbers of any size, so that 5.4 equals 5.4.0. */
export function compareReleases(a: string, b: string): number {
  return compareLists(a.split("."), b.split("."), (x = "0", y = "0") => compareValues(BigInt(x), BigInt(y)));
}
