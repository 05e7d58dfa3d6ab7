import { go } from "./go.ts";
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { node } from "./node.ts";
import { pytest } from "./pytest.ts";
import type { Runner } from "./runner.ts";
import { vitest } from "./vitest.ts";

/** The runners that are detected. Where two of one folder could run a file, the earlier one gets it. */
export const RUNNERS: Runner[] = [pytest, vitest, jest, mocha, node, go];
