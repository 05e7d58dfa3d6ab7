import { testFileOf } from "../../../contracts/testing/test-id.ts";
import type { SelectedTest } from "../../../contracts/testing/test-plan.ts";

/** The tests chosen so far, each with the first reason that was found for it. */
export class Choices {
  readonly #tests = new Map<string, SelectedTest>();

  add(test_id: string, reason: string, mapping_source: SelectedTest["mapping_source"]): void {
    if (!this.covers(test_id)) this.#tests.set(test_id, { test_id, reason, mapping_source });
  }

  covers(testId: string): boolean {
    return this.#tests.has(testId) || this.#tests.has(testFileOf(testId));
  }

  /** In the order of choosing, without single tests whose whole file was chosen later. */
  list(): SelectedTest[] {
    const isSpare = (id: string): boolean => id !== testFileOf(id) && this.#tests.has(testFileOf(id));
    return [...this.#tests.values()].filter(({ test_id }) => !isSpare(test_id));
  }
}
