/** How unlike two fruits are. `grams` runs from 100 to 300, and `redness` from 0 to 1. */
function distance(a, b) {
  return Math.hypot(a.grams - b.grams, a.redness - b.redness);
}

module.exports = { distance };
