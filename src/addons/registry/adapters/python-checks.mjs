// Bandit's checks by number, which Ruff shares.

/** These fire on ordinary code: an assert, an import, any subprocess, `random`, a path in /tmp, an empty `except`. */
export const isNoise = (number) => /^(101|104|108|11[023]|311|4\d\d|60[367])$/.test(number);

/** Ruff names no weakness, and Bandit's for these is not the one that other analysers report. */
const WEAKNESSES = {
  "CWE-78": [601, 602, 604, 605, 609],
  "CWE-79": [308, 701, 702, 703, 704],
  "CWE-89": [608, 610, 611],
  "CWE-94": [102, 201, 307],
  "CWE-22": [202],
  "CWE-295": [323, 501, 507],
  "CWE-327": [303, 304, 305, 324, 505],
  "CWE-377": [306],
  "CWE-502": [301, 302, 506, 614],
  "CWE-611": [313, 314, 315, 316, 317, 318, 319, 320],
  "CWE-798": [105, 106, 107],
  "CWE-918": [310],
};

export const weaknessOf = (number) => Object.keys(WEAKNESSES).find((cwe) => WEAKNESSES[cwe].includes(Number(number)));

/** Neither traces a value to its source, so nothing is worse than medium. A password is guessed from its name. */
export const severityOf = (number) => (weaknessOf(number) === "CWE-798" ? "low" : "medium");
