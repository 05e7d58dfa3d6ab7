import { dirname } from "node:path/posix";
import type { Tree } from "../../git/tree.ts";

const BUILD_FILE = /(^|\/)(pom\.xml|build\.gradle(\.kts)?)$/;
const CONVENTIONS = /^(buildSrc|build-logic|gradle)\/.*\.gradle(\.kts)?$/;
const SOURCES = "src/main/java/";
const NOT_SHIPPED = /(^|[/-])(examples?|samples?|demos?|docs?|benchmarks?|tests?|it)[/-]/;
const PRIVATE_PACKAGE = /\/(internal|impl)\//;

const PUBLISHES =
  /<distributionManagement>|>(maven-gpg-plugin|nexus-staging-maven-plugin|central-publishing-maven-plugin|oss-parent)<|maven[-.]publish\b|\buploadArchives\b/;
const STAYS_PRIVATE = /<maven\.deploy\.skip>true</;
const IS_APPLICATION = [
  /<packaging>(war|ear|hpi)<|>(spring-boot|quarkus|micronaut)-maven-plugin<|>spring-boot-starter-parent</,
  /\b(id|plugin:) ?\(?["'](application|war|org\.springframework\.boot|io\.quarkus|(com\.android|io\.micronaut)\.application)["'](?![^\n]{0,80}apply.false)/,
  /^[ \t]{0,16}(application|war)$/m,
];

/** A parent's `pluginManagement` only sets versions, for whichever modules use a plugin. */
function withoutManagedPlugins(text: string): string {
  const [start, end] = [text.indexOf("<pluginManagement>"), text.lastIndexOf("</pluginManagement>")];
  return start < 0 || end < start ? text : text.slice(0, start) + text.slice(end);
}

/**
 * The sources of the Maven and Gradle modules that are deployed to a repository. A build that also makes an
 * application offers nothing: its other modules are that application's parts.
 */
export async function publishedJava(tree: Tree): Promise<Set<string>> {
  const paths = [...tree.files.keys()].filter((path) => !NOT_SHIPPED.test(path.split(SOURCES)[0] ?? ""));
  const sources = paths.filter(
    (path) => path.endsWith(".java") && path.includes(SOURCES) && !PRIVATE_PACKAGE.test(path),
  );
  if (sources.length === 0) return new Set();
  const builds = new Map<string, string>();
  for await (const [{ path }, text] of tree.texts(
    paths.filter((each) => BUILD_FILE.test(each) || CONVENTIONS.test(each)),
  )) {
    if (IS_APPLICATION.some((sign) => sign.test(withoutManagedPlugins(text)))) return new Set();
    const folder = CONVENTIONS.test(path) ? "." : dirname(path);
    builds.set(folder, `${builds.get(folder) ?? ""}\n${text}`);
  }
  const published = new Map<string, boolean>();
  const isPublished = (folder: string): boolean => {
    if (!published.has(folder)) {
      const text = builds.get(folder) ?? "";
      published.set(
        folder,
        !STAYS_PRIVATE.test(text) && (PUBLISHES.test(text) || (folder !== "." && isPublished(dirname(folder)))),
      );
    }
    return published.get(folder) === true;
  };
  return new Set(sources.filter((path) => isPublished(dirname(path))));
}
