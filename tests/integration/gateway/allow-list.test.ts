import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { allowList } from "../../../src/gateway/repositories/allow-list.ts";
import { isSamePlace } from "../../../src/gateway/repositories/names.ts";
import { matchesWildcard } from "../../../src/gateway/wildcard.ts";
import { tempDir } from "../../support/repo.ts";

// These tests only match text: nothing is fetched.
const ACME = "https://git.example/acme/*";

test.each([
  [ACME, "https://git.example/acme/shop.git"],
  [ACME, "HTTPS://Git.Example/Acme/shop/"],
  [ACME, "https://git.example/acme/team/shop"],
  [ACME, "https://git.example/acme/My%20Project/_git/shop"],
  ["https://git.example/acme/shop", "https://git.example/acme/shop.git"],
  ["https://git.example/acme/shop.git", "https://git.example/acme/shop"],
  ["https://*.git.example/**/shop", "https://eu.git.example/a/b/shop"],
  ["git@git.example:acme/*", "git@git.example:acme/shop.git"],
  ["ssh://git@git.example:2222/**", "ssh://git@git.example:2222/acme/shop"],
  ["http://127.0.0.1:*", "http://127.0.0.1:8080/shop.git"],
  ["*", "git://git.example/shop"],
])("%s allows %s", (pattern, url) => {
  expect(allowList([pattern])(url).url.toLowerCase()).toBe(url.toLowerCase());
});

test.each([
  [ACME, "https://git.example/other/shop"],
  [ACME, "https://git.example/acme-other/shop"],
  [ACME, "https://git.example.other.example/acme/shop"],
  [ACME, "https://git.example:8443/acme/shop"],
  [ACME, "http://git.example/acme/shop"],
  ["https://*.git.example/*", "https://other.example/eu.git.example/shop"],
  ["https://git.example/*/shop", "https://git.example/a/b/shop"],
  ["https://git.example/acme/shop", "https://git.example/acme/shop-two"],
  ["/**", "https://git.example/acme/shop"],
])("%s does not allow %s", (pattern, url) => {
  expect(() => allowList([pattern])(url)).toThrow("matches no --allow pattern");
});

test.each([
  "--upload-pack=true",
  "ext::true",
  "fd::3",
  "ssh://-oProxyCommand=true/shop",
  "git@-oProxyCommand=true:shop",
  "git@git.example:-shop",
  "https://git.example/acme/../other/shop",
  "https://git.example/acme/%2e%2e/other/shop",
  "https://git.example/acme/..%2fother",
  "https://git.example/acme\\..\\other",
  "https://git.example/acme/shop?x=1",
  "https://git.example/acme/shop\n",
  "https://git.example@other.example/acme/shop",
  "file://other.example/shop",
  "shop",
])("no pattern allows %j", (url) => {
  expect(() => allowList(["*"])(url)).toThrow(/^repo\.url must/);
});

test("a password in a URL is refused and not repeated", () => {
  expect(() => allowList(["*"])("https://user:hunter2@git.example/shop")).toThrow(/^(?!.*hunter2).*GW_GIT_TOKEN/);
});

test("a path and a file URL stand for each other, and neither walks or links out", () => {
  const root = tempDir({ "my repos/shop/file": "", "secret/file": "" });
  const [repos, shop] = [join(root, "my repos"), join(root, "my repos/shop")];
  symlinkSync(join(root, "secret"), join(repos, "link"));
  symlinkSync(repos, join(root, "alias"));
  const patterns = [`${repos}/*`, `${pathToFileURL(repos)}/**`, `${root}/alias/*`, shop, `${shop}/`, `${shop}/**`];
  for (const pattern of patterns) {
    const allows = allowList([pattern]);
    for (const url of [shop, `${shop}/`, pathToFileURL(shop).href]) expect(allows(url).url).toBe(shop);
    const ways = ["../secret", "link", "link/new", "none/../link", "shop/../link"].map((way) => `${repos}/${way}`);
    for (const url of [...ways, `${pathToFileURL(repos)}/%2e%2e/secret`]) {
      expect(() => allows(url), url).toThrow("matches no --allow pattern");
    }
  }
  expect(() => allowList([])(shop)).toThrow("matches no --allow pattern");
});

test("https and ssh spell the same repository", () => {
  expect(isSamePlace("https://git.example/Acme/shop.git", "git@git.example:acme/shop")).toBe(true);
  expect(isSamePlace("ssh://git@git.example/acme/shop", "https://git.example/acme/shop-two")).toBe(false);
});

test("a wildcard matches what the same regular expression does", () => {
  const text = (units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  const agrees = fc.property(text(["a", "b", "*"]), text(["a", "b"]), (pattern, value) => {
    expect(matchesWildcard(pattern, value)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(value));
  });
  fc.assert(agrees, { seed: 1, numRuns: 1000 });
});
