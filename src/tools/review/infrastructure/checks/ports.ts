import type { Fault } from "../fault.ts";
import type { Place, Value } from "../value.ts";

export type PortRange = [from: number, to: number];

const SERVICES = Object.entries({
  SSH: [22],
  Telnet: [23],
  SMB: [445],
  "SQL Server": [1433],
  Oracle: [1521],
  NFS: [2049],
  ZooKeeper: [2181],
  Docker: [2375, 2376],
  etcd: [2379, 2380],
  MySQL: [3306],
  RDP: [3389],
  PostgreSQL: [5432],
  Redshift: [5439],
  VNC: [5900],
  CouchDB: [5984],
  WinRM: [5985, 5986],
  Redis: [6379],
  Neo4j: [7687],
  ClickHouse: [8123],
  Cassandra: [9042],
  Kafka: [9092],
  Elasticsearch: [9200, 9300],
  kubelet: [10250],
  Memcached: [11211],
  CockroachDB: [26257],
  MongoDB: [27017],
}).flatMap(([name, ports]) => ports.map((port) => ({ name, port })));

export const EVERY_PORT: PortRange = [0, 65535];
/** Also the halves and quarters in which "everyone" is written to get past a ban on `/0`. */
export const EVERYONE = /^(\d{1,3}\.0\.0\.0\/[0-2]|[0:]{2,39}\/0|\*|internet|any)$/i;
const MEANT_FOR_SSH = /bastion|jump|sftp|git(lab|ea)|gogs|forgejo/i;

/** Reads `22`, `8000-9000` and `*`. */
export function rangeOf(text: string | undefined): PortRange[] {
  if (text === "*") return [EVERY_PORT];
  const [, from, to = from] = /^(\d{1,5})(?: ?- ?(\d{1,5}))?$/.exec(text?.trim() ?? "") ?? [];
  return from ? [[Number(from), Number(to)]] : [];
}

/** The port of the service that a name such as `postgresql-tcp` speaks of. */
export function rangeNamed(name: string): PortRange[] {
  const plain = name
    .toLowerCase()
    .replace(/mariadb/, "mysql")
    .replace(/mssql/, "sql server")
    .replace(/valkey/, "redis");
  const parts = plain.split(/[-_.]/);
  const service = SERVICES.find((each) => parts.some((part) => part.length > 2 && isNameOf(part, each.name)));
  return service ? [[service.port, service.port]] : [];
}

const isNameOf = (part: string, name: string): boolean =>
  part === name.toLowerCase() || (part.length >= 5 && name.toLowerCase().startsWith(part));

export interface Opening {
  ranges: PortRange[];
  at: Place;
  cause?: Value;
  /** The names around it, which may say what it is for. */
  purpose: string;
  fix: string;
  doubt?: string;
}

/** One fault for each range that holds a port which should not face the internet. */
export function openPorts({ ranges, purpose, doubt, ...rest }: Opening): Fault[] {
  return ranges.flatMap(([from, to]): Fault[] => {
    const [first, second] = SERVICES.filter(({ port }) => from <= port && port <= to);
    if (!first) return [];
    const what =
      from <= 1 && to >= 65535
        ? "Every port is"
        : from === to
          ? `${first.name}'s port ${from} is`
          : `Ports ${from}-${to}, with ${first.name}'s, are`;
    const isGateway = first.name === "SSH" && !second && MEANT_FOR_SSH.test(purpose);
    // Media servers, games and passive FTP take a band of high ports, whatever else is known to use one of them.
    const isBand = from > 1024 && to - from >= 100 && to < 65535;
    const reason = isGateway
      ? "Its name says that it is meant to take SSH."
      : isBand
        ? "The range may serve another program."
        : doubt;
    return [{ rule: "open-port", title: `${what} open to the world`, doubt: reason, ...rest }];
  });
}
