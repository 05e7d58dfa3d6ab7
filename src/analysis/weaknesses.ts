import type { Severity } from "../contracts/review/findings.ts";
import type { Hazard } from "./engine/taint.ts";

export interface Weakness {
  title: string;
  cwe: number;
  category: string;
  severity: Severity;
  /** What must reach the sink. Without it, the call is a fault by itself. */
  hazard?: Hazard;
  /** Completes "Request input reaches ..."; a whole sentence where no input is involved. */
  harm: string;
}

const row = (
  title: string,
  cwe: number,
  category: string,
  severity: Severity,
  hazard: Hazard | undefined,
  harm: string,
): Weakness => ({ title, cwe, category: `owasp:${category}`, severity, hazard, harm });

const TABLE = {
  "sql-injection": row(
    "SQL injection",
    89,
    "sqli",
    "critical",
    "sql",
    "the text of an SQL query, so whoever controls it can read or change the database",
  ),
  "command-injection": row(
    "Command injection",
    78,
    "command-injection",
    "critical",
    "command",
    "a command line, so whoever controls it can run any program on the server",
  ),
  "argument-injection": row(
    "Argument injection",
    88,
    "command-injection",
    "high",
    "option",
    "an argument of a program that reads a leading dash as an option, and has options that run commands or write files",
  ),
  "code-injection": row(
    "Code injection",
    94,
    "code-injection",
    "critical",
    "code",
    "text that is run as code, so whoever controls it can do whatever this process can",
  ),
  "template-injection": row(
    "Template injection",
    1336,
    "template-injection",
    "critical",
    "template",
    "the source of a template, whose expressions run on the server",
  ),
  "unsafe-deserialization": row(
    "Unsafe deserialisation",
    502,
    "deserialization",
    "critical",
    "deserialization",
    "a deserialiser that builds any object, so whoever controls it can run code",
  ),
  "nosql-injection": row(
    "NoSQL injection",
    943,
    "nosqli",
    "high",
    "nosql",
    'a database filter, where an object such as {"$ne": null} matches every record',
  ),
  "ldap-injection": row(
    "LDAP injection",
    90,
    "ldap-injection",
    "high",
    "ldap",
    "an LDAP filter, so whoever controls it can match other entries",
  ),
  "xpath-injection": row(
    "XPath injection",
    643,
    "xpath-injection",
    "high",
    "xpath",
    "an XPath expression, so whoever controls it can read the whole document",
  ),
  "path-traversal": row(
    "Path traversal",
    22,
    "path-traversal",
    "high",
    "path",
    "a file path, where ../ leads out of the intended folder",
  ),
  "file-lookup": row(
    "File lookup outside its folder",
    22,
    "path-traversal",
    "medium",
    "path",
    "the path of a file that is looked up, where ../ tells which files exist outside the intended folder",
  ),
  ssrf: row(
    "Server-side request forgery",
    918,
    "ssrf",
    "high",
    "ssrf",
    "the host of an outgoing request, so whoever controls it can call internal services",
  ),
  xss: row(
    "Cross-site scripting",
    79,
    "xss",
    "high",
    "xss",
    "HTML unescaped, so whoever controls it can run script in a visitor's browser",
  ),
  "open-redirect": row(
    "Open redirect",
    601,
    "open-redirect",
    "high",
    "redirect",
    "the target of a redirect, so a link to this site can lead to any other",
  ),
  xxe: row(
    "XML external entities",
    611,
    "xxe",
    "high",
    "xxe",
    "an XML parser that loads external entities, which can read files on the server",
  ),
  "prototype-pollution": row(
    "Prototype pollution",
    1321,
    "prototype-pollution",
    "high",
    "picked",
    "the keys of a nested write, where __proto__ changes every object in the process",
  ),
  redos: row(
    "Denial of service by a slow pattern",
    1333,
    "redos",
    "high",
    "redos",
    "a regular expression that backtracks, so one crafted text can keep the process busy",
  ),
  "regex-injection": row(
    "Regular expression injection",
    1333,
    "redos",
    "high",
    "regex",
    "the source of a regular expression, so whoever controls it can match anything, or hang the process",
  ),
  "weak-hash": row(
    "Weak hash in a security use",
    328,
    "crypto",
    "medium",
    "digest",
    "MD5 or SHA-1 protects a secret here. Both are broken, and fast enough to brute-force",
  ),
  "weak-random": row(
    "Predictable random value in a security use",
    330,
    "crypto",
    "medium",
    "random",
    "A secret is made by a generator whose next output can be worked out from earlier ones",
  ),
  "weak-cipher": row(
    "Weak cipher or mode",
    327,
    "crypto",
    "medium",
    undefined,
    "DES, Triple DES, RC2, RC4 and Blowfish can be broken, and ECB mode shows which blocks of a message are alike",
  ),
  "banned-call": row("Banned call", 676, "banned", "high", undefined, "This repository's rules do not allow this call"),
  "tls-unverified": row(
    "TLS certificate is not checked",
    295,
    "tls",
    "high",
    undefined,
    "This connection accepts any certificate, so anyone on the network path can read and change it",
  ),
  "jwt-unverified": row(
    "JWT signature is not checked",
    347,
    "auth",
    "high",
    undefined,
    "The token is accepted without a valid signature, so anyone can forge its claims",
  ),
  "insecure-cookie": row(
    "Insecure cookie",
    614,
    "cookie",
    "medium",
    undefined,
    "This cookie can be sent over plain HTTP or read by script",
  ),
};

export type WeaknessId = keyof typeof TABLE;
export const WEAKNESSES: Record<WeaknessId, Weakness> = TABLE;
