import type { Receipt } from "../remote/take-back.ts";

/** What a worker and the courier in a job's pod agree on. */
export const COURIER_PORT = 47_611;
/** The volume that both containers of the pod mount. */
export const DESK = "/sentinel/job";
export const DESK_FILES = { script: `${DESK}/run.sh`, output: `${DESK}/output`, late: `${DESK}/late` };
/** Below this folder the courier sees the job's folders. */
export const COPIES = "/sentinel/copies";

export interface Order {
  script: string;
  folders: string[];
  returned: string[];
  /** Where to listen for the job's connections. */
  routes: { host: string; port: number }[];
}

export interface CourierState {
  /** When the command was started, by the node's clock. */
  startedAt?: number;
}

export type Result = Receipt & CourierState & { late: boolean };
