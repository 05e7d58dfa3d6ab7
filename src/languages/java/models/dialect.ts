import type { Dialect } from "../../../analysis/engine/dialect.ts";
import { dottedName, type Ir, lastSegment } from "../../../analysis/ir.ts";

const LISTENS = /^((Transactional)?EventListener|ApplicationModuleListener|Subscribe|Observes(Async)?)$/;
const listens = (annotations: Ir[] = []): boolean => annotations.some((each) => LISTENS.test(dottedName(each)));

export const DIALECT: Dialect = {
  /** Spring, Guava and CDI hand an event to the methods that ask for its class. */
  hears({ fn }, { type, decorators }) {
    const isListener = fn.name === "onApplicationEvent" || listens(fn.decorators) || listens(decorators);
    return isListener && type ? [lastSegment(dottedName(type)), 0] : undefined;
  },
};
