import { join } from "node:path";
import { generateKeyPair, UnsecuredJWT } from "jose";
import { describe, expect, it } from "vitest";
import { oidcVerifier } from "../../../../src/gateway/oidc/index.ts";
import { fakeIssuer } from "../../../support/fake-issuer.ts";
import { tempDir } from "../../../support/repo.ts";

const GATEWAY = "https://gate.example";

function verifierOf(yaml: string) {
  const GW_OIDC_FILE = join(tempDir({ "oidc.yaml": yaml }), "oidc.yaml");
  return oidcVerifier({ GW_AUTH_MODE: "oidc", GW_OIDC_FILE, GW_PUBLIC_URL: `${GATEWAY}/` })!;
}

async function company(saved = (text: string) => text) {
  const issuer = await fakeIssuer();
  const verify = verifierOf(
    saved(`issuers:
  - issuer: ${issuer.url}
    audience: sentinel
    github_login_claim: github
    grants:
      - { claim: email, value: admin-1@example.com, role: admin }
      - { claim: realm.roles, value: release, role: approver, repos: [Acme/*] }
`),
  );
  const approver = { aud: "sentinel", realm: { roles: ["staff", "release"] } };
  return { issuer, verify, approver };
}

describe("a company's issuer", () => {
  it("gives the role and scope of the first grant that matches, and fetches its keys once", async () => {
    const { issuer, verify, approver } = await company((text) => `\ufeff${text.replaceAll("\n", "\r\n")}`);
    expect(await verify(await issuer.sign({ ...approver, github: "Approver-1" }))).toEqual({
      subject: `oidc:${issuer.url}#subject-1`,
      name: "subject-1",
      role: "approver",
      repos: ["acme/*"],
      github_login: "approver-1",
    });
    const admin = await verify(await issuer.sign({ ...approver, email: "admin-1@example.com" }));
    expect(admin).toMatchObject({ role: "admin", repos: null, name: "admin-1@example.com" });
    expect(issuer.requests).toHaveLength(2);
  });

  it("gives a person their address only if it is verified", async () => {
    const { issuer, verify, approver } = await company();
    const emailsOf = async (email_verified?: boolean) =>
      (await verify(await issuer.sign({ ...approver, email: "Approver-1@example.com", email_verified })))?.emails;
    expect([await emailsOf(true), await emailsOf(false), await emailsOf()]).toEqual([
      ["approver-1@example.com"],
      undefined,
      undefined,
    ]);
  });

  it.each([
    ["for another audience", { aud: "other" }],
    ["that has expired", { exp: 1_000_000 }],
    ["that never expires", { exp: undefined }],
    ["from another issuer", { iss: "unlisted" }],
    ["that no grant matches", { realm: { roles: ["released"] } }],
    ["with an unverified address", { realm: {}, email: "admin-1@example.com", email_verified: false }],
  ])("is not believed in a token %s", async (_, claims) => {
    const { issuer, verify, approver } = await company();
    expect(await verify(await issuer.sign({ ...approver, ...claims }))).toBeUndefined();
  });

  it("is not believed in a token that it did not sign", async () => {
    const { issuer, verify, approver } = await company();
    const forged = await issuer.sign(approver, (await generateKeyPair("ES256")).privateKey);
    const unsigned = new UnsecuredJWT({ ...approver, iss: issuer.url, sub: "s" }).setExpirationTime("5m").encode();
    for (const bearer of [forged, unsigned, "not-a-token", "a.b.c"]) expect(await verify(bearer)).toBeUndefined();
  });

  it("is reported as down, not as a bad token", async () => {
    const { issuer, verify, approver } = await company();
    issuer.close();
    await expect(verify(await issuer.sign(approver))).rejects.toThrow(/Cannot get the keys/);
  });
});

describe("a workflow's token", () => {
  const claims = {
    aud: GATEWAY,
    repository: "Acme/Shop",
    repository_id: "5",
    repository_owner_id: "9",
    actor: "Author-1",
  };
  const submitter = { role: "submitter", repos: ["acme/shop"], github_login: "author-1" };

  it.each([
    ["may submit for its own repository", {}, expect.objectContaining(submitter)],
    ["of another owner is refused", { repository: "acme-2/shop" }, undefined],
    ["of an owner who took over the name is refused", { repository_owner_id: "10" }, undefined],
    ["with GitHub's default audience is refused", { aud: "https://github.example/acme" }, undefined],
  ])("%s", async (_, changed, identity) => {
    const issuer = await fakeIssuer();
    const verify = verifierOf(`github_actions: { repos: [acme/*], owner_ids: [9], issuer: "${issuer.url}" }`);
    expect(await verify(await issuer.sign({ ...claims, ...changed }))).toEqual(identity);
  });
});

describe("the file of issuers", () => {
  it.each([
    ["", /must have github_actions or issuers/],
    ["github_actions:\n  repos: ['*']", /oidc.yaml:2: github_actions.repos must each name an owner/],
    ["github_actions: { repos: [a/b], issuer: 'http://login.example' }", /must be an https URL/],
    ["issuers: [{ issuer: x, audience: y, grants: [{ claim: a, value: b, role: root }] }]", /role must be one of/],
  ])("is refused when it reads %j", (yaml, problem) => {
    expect(() => verifierOf(yaml)).toThrow(problem);
  });

  it("is needed in OIDC mode, and only there", () => {
    expect(oidcVerifier({})).toBeUndefined();
    expect(() => oidcVerifier({ GW_AUTH_MODE: "oidc" })).toThrow(/needs GW_OIDC_FILE/);
  });
});
