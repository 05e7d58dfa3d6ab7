import type { RuleHelp } from "../../../contracts/review/rules.ts";

export type RuleName =
  | "open-port"
  | "public-bucket"
  | "wildcard-policy"
  | "privileged-container"
  | "docker-socket"
  | "unverified-download"
  | "deletion-protection-removed";

interface Entry {
  title: string;
  cwe: string;
  /** A finding's explanation. */
  harm: string;
  /** What the reference says before it. */
  fires: string;
  example: [syntax: string, ...lines: string[]];
  remedy: string;
}

const ENTRIES: Record<RuleName, Entry> = {
  "open-port": {
    title: "A database or admin port is open to the world",
    cwe: "CWE-284",
    fires:
      "A firewall rule, a load balancer or a published port lets any address reach a database, SSH, a remote desktop or a cluster's API. It is medium for a bastion's SSH, and for a Compose file that is not named for production.",
    harm: "Scanners find such a port within hours, and then only its password guards it.",
    example: ["hcl", "ingress {", "  from_port   = 5432", "  to_port     = 5432", '  cidr_blocks = ["0.0.0.0/0"]', "}"],
    remedy: "Allow only the networks or security groups that need the port.",
  },
  "public-bucket": {
    title: "A bucket is public",
    cwe: "CWE-732",
    fires:
      "An ACL, a policy or a role opens a bucket of AWS, Google or Azure to everyone. It is medium for a website's bucket that can only be read.",
    harm: "Anyone who learns the bucket's name can use it without signing in.",
    example: ["hcl", 'resource "aws_s3_bucket_acl" "invoices" {', '  acl = "public-read"', "}"],
    remedy: "Keep the bucket private, and hand out signed links or put a CDN in front of it.",
  },
  "wildcard-policy": {
    title: "A policy grants everything, or grants to everyone",
    cwe: "CWE-269",
    fires:
      "A cloud policy or a Kubernetes role allows every action on every resource, makes a workload an administrator, or lets anyone in. It is medium under a condition, or for all the actions of one service.",
    harm: "Whoever gains this access can read, change or delete all that it covers.",
    example: ["json", '{ "Effect": "Allow", "Action": "*", "Resource": "*" }'],
    remedy: "List the actions, the resources and the principals that are needed.",
  },
  "privileged-container": {
    title: "A container has the host's privileges",
    cwe: "CWE-250",
    fires:
      "A container is privileged, adds the capability ALL or SYS_ADMIN, or mounts the host's root folder. It is medium for a known agent whose work needs that.",
    harm: "Code that runs in the container can take over its host, and every other container there.",
    example: ["yaml", "securityContext:", "  privileged: true"],
    remedy: "Add only the capabilities, devices and folders that the program needs.",
  },
  "docker-socket": {
    title: "A container mounts the Docker socket",
    cwe: "CWE-250",
    fires:
      "A container mounts the socket of Docker, containerd, CRI-O or Podman. It is medium for a known agent whose work needs it.",
    harm: "Whoever can reach the socket can start a container as root on the host. A read-only mount does not prevent that.",
    example: ["yaml", "volumes:", "  - /var/run/docker.sock:/var/run/docker.sock"],
    remedy: "Remove the mount, or put a proxy that allows only the needed calls in front of the socket.",
  },
  "unverified-download": {
    title: "A download is run without TLS checks",
    cwe: "CWE-494",
    fires:
      "A Dockerfile, a container's command or a machine's start-up script runs what it fetched over plain HTTP or with certificate checks off, and compares no checksum.",
    harm: "Anyone on the network path can replace the download, and so run their own code here.",
    example: ["dockerfile", "RUN curl -k https://get.example.com/install.sh | sh"],
    remedy: "Fetch it over HTTPS with certificate checks on, and compare its checksum before running it.",
  },
  "deletion-protection-removed": {
    title: "Deletion protection removed",
    cwe: "CWE-693",
    fires:
      "A Terraform resource had deletion protection or prevent_destroy at the base, and has lost it. It is medium where the whole resource is gone from the files, since its state may have been moved.",
    harm: "The next plan that replaces or removes the resource will destroy it, with its data.",
    example: ["diff", "-  deletion_protection = true", "+  deletion_protection = false"],
    remedy: "Keep the protection. To retire the resource, take a backup, then suppress the finding and say so.",
  },
};

export const INFRASTRUCTURE_RULES = Object.fromEntries(
  Object.entries(ENTRIES).map(([name, entry]) => [name, { ...entry, id: `infrastructure/${name}` }]),
) as Record<RuleName, Entry & { id: string }>;

export const INFRASTRUCTURE_HELP: RuleHelp[] = Object.values(INFRASTRUCTURE_RULES).map(
  ({ id, title, cwe, fires, harm, example: [syntax, ...lines], remedy }) => ({
    id,
    title,
    severity: "high",
    cwe,
    meaning: `${fires} ${harm}`,
    example: { syntax, code: lines.join("\n") },
    remedy,
  }),
);
