const { formatPrice, totalCents } = require("../src/catalog/pricing");

test("charges the full price under ten units", () => {
  expect(totalCents(500, 9)).toBe(4500);
});

test("takes 15% off from ten units", () => {
  expect(totalCents(500, 10)).toBe(4250);
});

test("writes cents as dollars", () => {
  expect(formatPrice(495)).toBe("$4.95");
});
