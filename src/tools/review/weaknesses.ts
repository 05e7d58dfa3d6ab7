/** Numbers that analysers use for one and the same fault; the first names the family. */
const FAMILIES = [
  [798, 259, 321, 540],
  [89, 564, 943],
  [78, 77, 88],
  [94, 95, 96, 1336],
  [22, 23, 36, 73],
  [79, 80, 116],
  [327, 326, 328, 916],
  [330, 338],
  [295, 297],
  [611, 776],
  [614, 1004],
];

/** The number that stands for `cwe` and its synonyms. */
export function weaknessFamily(cwe: string | undefined): number | undefined {
  if (!cwe) return undefined;
  const number = Number(cwe.slice("CWE-".length));
  return FAMILIES.find((family) => family.includes(number))?.[0] ?? number;
}

/** The ids of Bandit's (B) and gosec's (G) checks, by the weakness that they look for. Ruff writes S for B. */
const CHECKS: [cwe: string, ids: RegExp][] = [
  ["CWE-798", /^(B10[5-7]|G101)$/],
  ["CWE-89", /^(B608|B61[01]|G20[12])$/],
  ["CWE-78", /^(B60[1-79]|G204)$/],
  ["CWE-94", /^(B102|B201|B307)$/],
  ["CWE-502", /^(B30[12]|B506|B614)$/],
  ["CWE-22", /^(B202|G30[45])$/],
  ["CWE-79", /^(B308|B70[1-4]|G203)$/],
  ["CWE-327", /^(B30[3-5]|B324|B505|G40[1356])$/],
  ["CWE-330", /^(B311|G404)$/],
  ["CWE-295", /^(B323|B501|B507|G106|G402)$/],
  ["CWE-611", /^B3(1[3-9]|20)$/],
  ["CWE-918", /^(B310|G107)$/],
];

export function weaknessOfCheck(id: string): string | undefined {
  const banditId = id.toUpperCase().replace(/^S/, "B");
  return CHECKS.find(([, ids]) => ids.test(banditId))?.[0];
}
