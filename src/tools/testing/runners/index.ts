import { go } from "./go.ts";
import { jest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { node } from "./node.ts";
import { pytest } from "./pytest.ts";
import type { Runner } from "./runner.ts";
import { vitest } from "./vitest.ts";

/** The runners that are detected. */
export const RUNNERS: Runner[] = [pytest, vitest, jest, mocha, node, go];
