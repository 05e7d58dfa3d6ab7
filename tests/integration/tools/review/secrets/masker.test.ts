import fc from "fast-check";
import { expect, test } from "vitest";
import { secretMasker } from "../../../../../src/tools/review/secrets/masker.ts";
import { toolContext } from "../../../../support/context.ts";
import { type Files, tempRepo } from "../../../../support/repo.ts";
import { awsKey, HEX, privateKey, randomText, stripeKey } from "../../../../support/secrets.ts";

async function maskerFor(base: Files, head: Files, ...later: Files[]) {
  const repo = tempRepo({ base, head });
  for (const files of later) repo.commit(files);
  const { workspace } = await toolContext(repo);
  return { mask: await secretMasker(workspace), changes: await workspace.changes(), repo };
}

test("masks a bare value from the base, the head or a commit between, and a long piece of one", async () => {
  const [removed, passing, added] = [randomText(32), randomText(40, HEX), randomText(48)];
  const [first, second, third] = [removed, passing, added].map((value) => ({ ".env": `API_KEY=${value}\n` }));
  const { mask } = await maskerFor(first!, second!, third!);
  expect(mask(`got ${removed}, ${passing} and x${added}y`)).toBe("got [redacted], [redacted] and x[redacted]y");
  expect(mask(`assert '${added.slice(3, 22)}...' == ''`)).toBe("assert '[redacted]...' == ''");
});

test("masks by shape what no file holds", async () => {
  const { mask } = await maskerFor({}, { "a.txt": "a" });
  expect(mask(`Rotate ${stripeKey()} today`)).toBe("Rotate [redacted] today");
  expect(mask(`postgres://app:${randomText(14)}@db/shop`)).toBe("postgres://app:[redacted]@db/shop");
  expect(mask(JSON.stringify(privateKey()))).not.toMatch(/[A-Za-z0-9+/]{12}/);
});

test("masks a hunk from the middle of a private key, and keeps each line's sign", async () => {
  const lines = privateKey().split("\n");
  const edited = lines.with(7, `+${randomText(63)}`);
  const { mask, changes } = await maskerFor({ "id.pem": lines.join("\n") }, { "id.pem": edited.join("\n") });
  const patch = changes[0]!.hunks[0]!.patch;
  expect(patch).not.toContain("BEGIN");
  expect(mask(patch).split("\n")).toEqual(patch.split("\n").map((line) => `${line[0]}[redacted]`));
});

test("leaves paths, commit ids and words alone, even where a file calls them secrets", async () => {
  const word = "correcthorsebattery";
  const path = `certs/${awsKey()}.txt`;
  const repo = tempRepo({ base: { [path]: "a" }, head: {} });
  repo.commit({ ".env": `API_KEY=${repo.baseSha}\nURL=postgres://app:${word}@db.acme.io/shop\n` });
  const mask = await secretMasker((await toolContext(repo)).workspace);
  for (const text of [path, repo.baseSha, `${word} is a word`, randomText(16, HEX)]) {
    expect(mask(text)).toBe(text);
  }
  expect(mask(`postgres://app:${word}@db.acme.io`)).toBe("postgres://app:[redacted]@db.acme.io");
});

test("no text around a value keeps it from being masked, and masking keeps lines and is stable", async () => {
  const values = Array.from({ length: 30 }, stripeKey);
  const { mask } = await maskerFor({}, { "keys.txt": values.join("\n") });
  const filler = fc
    .array(fc.oneof(fc.string(), fc.constantFrom("\n", "\n+", 'key="')), { maxLength: 5 })
    .map((parts) => parts.join(""));
  const property = fc.property(filler, fc.constantFrom(...values), filler, (before, value, after) => {
    const text = before + value + after;
    const masked = mask(text);
    expect(masked).not.toContain(value.slice(-12));
    expect(masked.split("\n")).toHaveLength(text.split("\n").length);
    expect(mask(masked)).toBe(masked);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("masks what runners leave of a long key, and not what every key of its kind begins with", async () => {
  const [key, token] = [randomText(60), `github_pat_${randomText(22)}_${randomText(59)}`];
  const { mask } = await maskerFor({}, { ".env": `API_KEY=${key}\nTOKEN=${token}\n` });
  const shortened = {
    [`'${key.slice(0, 12)}...${key.slice(-13)}'`]: "'[redacted]...[redacted]'",
    [`'${key.slice(0, 8)}…'`]: "'[redacted]…'",
    [`'${key.slice(0, 9)}[43 chars]${key.slice(-8)}'`]: "'[redacted][43 chars][redacted]'",
    [`- ${key.slice(0, 30)}#${key.slice(31)}`]: "- [redacted]#[redacted]",
  };
  for (const [text, shown] of Object.entries(shortened)) expect(mask(text)).toBe(shown);
  for (let at = 0; at <= key.length - 10; at++) expect(mask(`(${key.slice(at, at + 10)})`)).toBe("([redacted])");
  for (const text of [
    "It looks like github_pat_...",
    `id ${key.slice(20, 29)}...`,
    `${key.slice(0, 7)}... and so on`,
  ]) {
    expect(mask(text)).toBe(text);
  }
});
