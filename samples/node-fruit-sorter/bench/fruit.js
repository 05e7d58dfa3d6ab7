const WRONGLY_LABELLED = 0.15;

/** The same fruit for the same seed. */
function harvest(count, seed) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return Array.from({ length: count }, () => {
    const [size, redness] = [random(), random()];
    const ripe = size + redness > 1;
    return { grams: 100 + 200 * size, redness, ripe: random() < WRONGLY_LABELLED ? !ripe : ripe };
  });
}

module.exports = { harvest };
