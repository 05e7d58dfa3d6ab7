import { containerFaults } from "./checks/containers.ts";
import { scriptFaults } from "./checks/downloads.ts";
import { openPorts, rangeOf } from "./checks/ports.ts";
import { about, type Fault, type Reported } from "./fault.ts";
import { namesDevelopment, namesProduction } from "./paths.ts";
import { fieldOf, textsAt, type Value, valuesAt, wordAt } from "./value.ts";

/** The host's address, empty for all of them, and the container's port. */
function published(port: Value): { address: string; target: string } {
  if (port.fields) return { address: wordAt(port, "hostip"), target: wordAt(port, "target") };
  const filled = (port.text ?? "")
    .replaceAll(/\$\{\w{1,100}:?-([^{}]{0,200})\}/g, "$1")
    .replaceAll(/\$\{[^{}]{0,200}\}/g, "$");
  const parts = filled.replace(/\/tcp$/, "").split(":");
  return { address: parts.slice(0, -2).join(":"), target: parts.at(-1) ?? "" };
}

function portFaults(service: Value, name: string): Fault[] {
  const isKeptRunning = /always|unless-stopped/.test(wordAt(service, "restart")) || fieldOf(service, "deploy");
  return valuesAt(service, "ports").flatMap((port) => {
    const { address, target } = published(port);
    if (!/^(0\.0\.0\.0|\[?::\]?|)$/.test(address)) return [];
    // Most Compose files that publish a database run on a developer's own machine.
    const isDeployed = namesProduction(port.file);
    return openPorts({
      ranges: rangeOf(target),
      at: port,
      purpose: `${name} ${wordAt(service, "image")}`,
      fix: "Other services reach it without ports. If the host needs it, publish it on 127.0.0.1 only: Docker's rules bypass the host's firewall.",
      doubt: isDeployed ? undefined : "The file may serve only a developer's machine.",
    }).map((fault) => ({ ...fault, forDevelopment: !isDeployed && !isKeptRunning && !address }));
  });
}

export function composeFaults(document: Value): Reported[] {
  return [...(fieldOf(document, "services")?.fields ?? [])].flatMap(([name, service]) => {
    const profiles = textsAt(service, "profiles");
    const forDevelopment =
      [name, wordAt(service, "build.target")].some(namesDevelopment) ||
      (profiles.length > 0 && profiles.every(namesDevelopment));
    const faults = [...portFaults(service, name), ...containerFaults(service, name), ...scriptFaults(service)];
    return about(`service ${name}`, faults, forDevelopment);
  });
}
