import { EVERY_PORT, EVERYONE, openPorts, type PortRange, rangeNamed, rangeOf } from "../checks/ports.ts";
import type { Fault } from "../fault.ts";
import { fieldOf, isTrue, matchAt, textsAt, type Value, valuesAt, wordAt } from "../value.ts";
import type { Resource } from "./modules.ts";

/** A rule that lets everyone in: the value that says so, and the ports. */
interface Inlet {
  source: Value | undefined;
  ranges: PortRange[];
  rule: Value;
}

const ANY_PROTOCOL = /^(-1|all|\*)$/;
const carriesTcp = (protocol: string): boolean => /^(tcp|6|)$/.test(protocol) || ANY_PROTOCOL.test(protocol);

/** Of several fields that may each name sources, the value that stands for everyone. A module takes "a,b" too. */
const everyoneIn = (rule: Value, keys: string): Value | undefined =>
  keys
    .split(" ")
    .flatMap((key) => valuesAt(rule, key))
    .find(({ text }) => text?.split(",").some((part) => EVERYONE.test(part.trim())));

function awsRanges(rule: Value): PortRange[] {
  const protocol = wordAt(rule, "protocol|ipprotocol");
  const named = wordAt(rule, "rule");
  if (named) return rangesOfName(named);
  if (ANY_PROTOCOL.test(protocol)) return [EVERY_PORT];
  return carriesTcp(protocol) ? rangeOf(`${wordAt(rule, "fromport")}-${wordAt(rule, "toport")}`) : [];
}

const rangesOfName = (name: string): PortRange[] => (/^all-(all|tcp)$/.test(name) ? [EVERY_PORT] : rangeNamed(name));

const aws = (rule: Value): Inlet => ({
  rule,
  source: everyoneIn(rule, "cidrblocks ipv6cidrblocks cidripv4 cidripv6 cidrs"),
  ranges: awsRanges(rule),
});

/** The inputs of the registry's modules for security groups. */
function awsModule(body: Value): Inlet[] {
  const shared = everyoneIn(body, "ingresscidrblocks ingressipv6cidrblocks");
  const [, preset = ""] = wordAt(body, "source").split("//modules/");
  const named = [preset, ...textsAt(body, "ingressrules")].flatMap(rangesOfName);
  const own = ["ingresswithcidrblocks", "ingresswithipv6cidrblocks"].flatMap((key) => valuesAt(body, key));
  const withShared = (rule: Value): Inlet =>
    fieldOf(rule, "cidrblocks|ipv6cidrblocks") ? aws(rule) : { ...aws(rule), source: shared };
  return [{ rule: body, source: shared, ranges: named }, ...own.map(withShared)];
}

function google(rule: Value): Inlet[] {
  if (wordAt(rule, "direction") === "egress" || isTrue(fieldOf(rule, "disabled"))) return [];
  const ranges = valuesAt(rule, "allow")
    .filter((allow) => wordAt(allow, "protocol") && carriesTcp(wordAt(allow, "protocol")))
    .flatMap((allow) =>
      valuesAt(allow, "ports").length > 0 ? textsAt(allow, "ports").flatMap(rangeOf) : [EVERY_PORT],
    );
  return [{ rule, source: everyoneIn(rule, "sourceranges"), ranges }];
}

function azure(rule: Value): Inlet[] {
  const admits = wordAt(rule, "access") === "allow" && wordAt(rule, "direction") === "inbound";
  if (!admits || !carriesTcp(wordAt(rule, "protocol"))) return [];
  const ranges = ["destinationportrange", "destinationportranges"]
    .flatMap((key) => textsAt(rule, key))
    .flatMap(rangeOf);
  return [{ rule, source: everyoneIn(rule, "sourceaddressprefix sourceaddressprefixes"), ranges }];
}

const INLETS: [type: RegExp, inlets: (body: Value) => Inlet[]][] = [
  [/^aws_(default_)?security_group$/, (body) => valuesAt(body, "ingress").map(aws)],
  [/^aws_security_group_rule$/, (body) => (wordAt(body, "type") === "ingress" ? [aws(body)] : [])],
  [/^aws_vpc_security_group_ingress_rule$/, (body) => [aws(body)]],
  [/^aws_lightsail_instance_public_ports$/, (body) => valuesAt(body, "portinfo").map(aws)],
  [/^module$/, awsModule],
  [/^google_compute_firewall$/, google],
  [/^azurerm_network_security_group$/, (body) => valuesAt(body, "securityrule").flatMap(azure)],
  [/^azurerm_network_security_rule$/, azure],
];

/** A managed database keeps its own list of who may connect. */
function databaseSource({ type, body }: Resource): Value | undefined {
  if (type === "google_sql_database_instance")
    return everyoneIn(body, "settings.ipconfiguration.authorizednetworks.value");
  if (/^aws_(db|redshift)_security_group$/.test(type)) return everyoneIn(body, "ingress.cidr");
  // From 0.0.0.0 to 0.0.0.0 means Azure's own services.
  const isWide =
    /^azurerm_\w+_firewall_rule$/.test(type) && matchAt(body, "startipaddress|startip", /^[01]\.0\.0\.[01]$/);
  return isWide ? matchAt(body, "endipaddress|endip", /^2[2-5]\d\.255\.255\.25[45]$/) : undefined;
}

export function firewallFaults(resource: Resource): Fault[] {
  const { type, address, body } = resource;
  const fixFor = ({ text }: Value): string => `Replace ${text} with the networks that need to connect.`;
  const everyone = databaseSource(resource);
  if (everyone) {
    const title = "A database accepts connections from any address";
    return [{ rule: "open-port", at: everyone, cause: everyone, title, fix: fixFor(everyone) }];
  }
  const exposed = fieldOf(body, "publiclyaccessible");
  if (exposed && isTrue(exposed) && /^aws_(db|rds|redshift\w*)_|^module$/.test(type)) {
    const [title, doubt] = ["A database has a public address", "Its security groups may still keep strangers out."];
    return [{ rule: "open-port", at: exposed, cause: exposed, title, fix: "Set publicly_accessible to false.", doubt }];
  }
  const inlets = INLETS.find(([pattern]) => pattern.test(type))?.[1](body) ?? [];
  return inlets.flatMap(({ source, ranges, rule }) => {
    if (!source) return [];
    const group = fieldOf(body, "securitygroupid")?.reference;
    const purpose = [address, group, wordAt(body, "name"), wordAt(rule, "description"), ...textsAt(body, "targettags")];
    const port = fieldOf(rule, "fromport|destinationportrange");
    const cause = source.origin || !port ? source : port;
    return openPorts({ ranges, at: source, cause, purpose: purpose.join(" "), fix: fixFor(source) });
  });
}
