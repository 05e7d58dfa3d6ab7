const { availability } = require("../src/catalog/stock");

test.each([
  [0, "sold out"],
  [3, "only 3 left"],
  [4, "in stock"],
])("a stock of %i reads %s", (stock, words) => {
  expect(availability(stock)).toBe(words);
});
