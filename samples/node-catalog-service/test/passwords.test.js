const { hashPassword, passwordMatches } = require("../src/auth/passwords");

test("accepts only the password that was hashed", () => {
  const stored = hashPassword("right");
  expect(passwordMatches("right", stored)).toBe(true);
  expect(passwordMatches("wrong", stored)).toBe(false);
});

test("salts each hash", () => {
  expect(hashPassword("same")).not.toBe(hashPassword("same"));
});
