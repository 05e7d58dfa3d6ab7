import { basename } from "node:path/posix";
import { parse } from "smol-toml";

/** In the order in which pytest looks for them. */
export const PYTEST_FILES = [
  "pytest.toml",
  ".pytest.toml",
  "pytest.ini",
  ".pytest.ini",
  "pyproject.toml",
  "tox.ini",
  "setup.cfg",
];

type Table = Record<string, unknown>;

function fromToml(name: string, text: string): Table | undefined {
  try {
    const document = parse(text) as { pytest?: Table; tool?: { pytest?: Table } };
    const table = name === "pyproject.toml" ? document.tool?.pytest : (document.pytest ?? {});
    return (table?.ini_options as Table | undefined) ?? table;
  } catch {
    // pytest will name the fault when it runs.
    return {};
  }
}

function fromIni(name: string, text: string): Table | undefined {
  const section = text.split(/^(?=\[)/m).find((part) => /^\[(tool:)?pytest\]/.test(part));
  if (section === undefined) return name.endsWith("pytest.ini") ? {} : undefined;
  const entries = section.replace(/^[ \t]*[#;].*$/gm, "").split(/\n(?=\S)/);
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const [, key, value = ""] = /^(\w+)\s*[=:](.*)$/s.exec(entry) ?? [];
      return key ? [[key, value.trim()]] : [];
    }),
  );
}

/** pytest's section of one of `PYTEST_FILES`, if it has one. */
export function pytestSettings(path: string, text: string): Table | undefined {
  return (path.endsWith(".toml") ? fromToml : fromIni)(basename(path), text);
}

export function listSetting(value: unknown): string[] {
  return Array.isArray(value)
    ? value.map(String)
    : String(value ?? "")
        .split(/\s+/)
        .filter(Boolean);
}
