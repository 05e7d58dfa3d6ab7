const assert = require("node:assert");
const test = require("node:test");
const { isRipe } = require("../src/sorter.js");

const crate = (fruit) => Array.from({ length: 50 }, () => fruit);
const examples = [
  ...crate({ grams: 280, redness: 0.9, ripe: true }),
  ...crate({ grams: 120, redness: 0.1, ripe: false }),
];

test("a fruit is sorted like those that it resembles", () => {
  assert.equal(isRipe(examples, { grams: 270, redness: 0.8 }), true);
  assert.equal(isRipe(examples, { grams: 130, redness: 0.2 }), false);
});
