import { go } from "../go/runners/go-test.ts";
import { jest } from "../javascript/runners/jest.ts";
import { mocha } from "../javascript/runners/mocha.ts";
import { node } from "../javascript/runners/node.ts";
import { vitest } from "../javascript/runners/vitest.ts";
import { pytest } from "../python/runners/pytest.ts";
import type { Runner } from "./runner.ts";

/** The runners that are detected. */
export const RUNNERS: Runner[] = [pytest, vitest, jest, mocha, node, go];
