import { expect, test } from "vitest";
import { advisory, checkChange, osvFolder } from "../../../../support/review/dependencies/support.ts";

/** Each project is given at a safe version and then at a vulnerable one. Returns the files with a finding. */
async function flagged(projects: Record<string, Record<string, string>>) {
  const names = Object.keys(projects);
  const at = (version: string) =>
    Object.fromEntries(
      names.flatMap((name) =>
        Object.entries(projects[name]!).map(([path, text]) => [
          `${name}/${path}`,
          text.replaceAll("NAME", name).replace("VERSION", version),
        ]),
      ),
    );
  const osvDir = osvFolder(
    names.map((name) => advisory(`GHSA-${name}`, `Maven org.lib:${name}`, "introduced 0, fixed 2.0")),
  );
  const { findings, unchecked } = await checkChange({ base: at("2.0"), head: at("1.0") }, { osvDir });
  expect(unchecked).toEqual([]);
  return findings.map(({ file }) => file).sort();
}

test("finds a version that a Gradle build takes from a variable, wherever that is set", async () => {
  const uses = (declaration: string) => `dependencies {\n  implementation${declaration}\n}\n`;
  const properties = { "gradle.properties": "# Versions\r\nlibVersion = VERSION\r\n" };
  const found = await flagged({
    plain: { ...properties, "build.gradle": uses(' "org.lib:NAME:$libVersion"') },
    below: { ...properties, "app/build.gradle.kts": uses('("org.lib:NAME:${property("libVersion")}")') },
    named: { ...properties, "build.gradle": uses(" group: 'org.lib', name: 'NAME', version: libVersion") },
    added: { ...properties, "build.gradle": uses(" 'org.lib:NAME:' + project.libVersion") },
    ext: {
      "build.gradle": "ext {\n  lib = 'VERSION'\n}\n",
      "app/build.gradle": uses(' "org.lib:NAME:${rootProject.ext.lib}"'),
    },
    applied: {
      "config/libraries.gradle": `ext.versions = [lib: 'VERSION']\next.libs = [lib: "org.lib:NAME:$versions.lib"]\n`,
      "build.gradle": `apply from: "$rootDir/config/libraries.gradle"\n${uses(" libs.lib")}`,
    },
    source: {
      "buildSrc/src/main/kotlin/Versions.kt": 'object Versions {\n  const val lib = "VERSION"\n}\n',
      "build.gradle.kts": uses('("org.lib:NAME:${Versions.lib}")'),
    },
    overridden: { ...properties, "build.gradle": `def libVersion = "3.0"\n${uses(' "org.lib:NAME:$libVersion"')}` },
    unused: { ...properties, "build.gradle": uses(' "org.lib:NAME:$otherVersion"') },
  });
  expect(found.map((file) => file.split("/")[0])).toEqual([
    "added",
    "applied",
    "below",
    "ext",
    "named",
    "plain",
    "source",
  ]);
});

test("finds what a Maven profile declares, manages or sets", async () => {
  const pom = (body: string) => `<project><groupId>com.shop</groupId><artifactId>shop</artifactId>${body}</project>`;
  const uses = (version = "") =>
    `<dependencies><dependency><groupId>org.lib</groupId><artifactId>NAME</artifactId>${version && `<version>${version}</version>`}</dependency></dependencies>`;
  const sets = (version: string) => `<properties><lib>${version}</lib></properties>`;
  const profile = (body: string, isDefault = true) =>
    `<profiles><profile><activation><activeByDefault>${isDefault}</activeByDefault></activation>${body}</profile></profiles>`;
  const found = await flagged({
    declared: { "pom.xml": pom(profile(uses("VERSION"))) },
    optional: { "pom.xml": pom(profile(sets("VERSION") + uses("${lib}"), false)) },
    managed: { "pom.xml": pom(uses() + profile(`<dependencyManagement>${uses("VERSION")}</dependencyManagement>`)) },
    parent: {
      "pom.xml": pom(sets("3.0") + profile(sets("VERSION"))),
      "app/pom.xml": pom(`<parent><artifactId>shop</artifactId></parent>${uses("${lib}")}`),
    },
    inactive: { "pom.xml": pom(sets("3.0") + uses("${lib}") + profile(sets("VERSION"), false)) },
  });
  expect(found).toEqual(["declared/pom.xml", "managed/pom.xml", "optional/pom.xml", "parent/app/pom.xml"]);
});
