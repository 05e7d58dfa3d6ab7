import type { Board } from "../../contracts/campaigns/board.ts";
import type { Draft, Entry } from "../../contracts/campaigns/entries.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { setTasks } from "../../db/campaigns/campaign-tasks.ts";
import { insertEntry, lockCampaign, saveBoard } from "../../db/campaigns/campaigns.ts";
import { type Db, type Tx, transaction } from "../../db/connection/transaction.ts";
import { storableJson } from "../../db/schema/columns.ts";
import { tasksOf } from "./agenda.ts";
import { applyEntry } from "./board.ts";
import { admit } from "./rules.ts";

/** Ends an agent that talks in circles. People and the system can still write. */
const MOST_ENTRIES = 2000;

/** A campaign's ledger, locked until the transaction ends. */
export interface OpenLedger {
  tx: Tx;
  /** As it stands after the last `append`. */
  board: Board;
  /** Returns the entry's number, or throws an `InputError` with the rule that it breaks. */
  append(draft: Draft): Promise<number>;
}

export async function openLedger(tx: Tx, id: string): Promise<OpenLedger> {
  const ledger: OpenLedger = {
    tx,
    board: (await lockCampaign(tx, id)).board,
    async append(draft) {
      admit(ledger.board, draft);
      const seq = ledger.board.entries + 1;
      const isAgents = ledger.board.agents.some(({ name }) => name === draft.author);
      if (isAgents && seq > MOST_ENTRIES)
        throw new InputError(`The ledger is at its limit of ${MOST_ENTRIES} entries.`);
      // The board must follow from what is read back.
      const entry: Entry = JSON.parse(storableJson({ turn: null, links: [], ...draft, seq, at: new Date() }));
      ledger.board = applyEntry(ledger.board, entry);
      await insertEntry(tx, id, entry);
      await saveBoard(tx, id, ledger.board);
      await setTasks(
        tx,
        id,
        tasksOf(ledger.board).map((task) => JSON.stringify(task)),
      );
      return seq;
    },
  };
  return ledger;
}

/** Entries, the board and the tasks that it calls for change together or not at all. */
export function withLedger<Result>(db: Db, id: string, work: (ledger: OpenLedger) => Promise<Result>): Promise<Result> {
  return transaction(db, async (tx) => work(await openLedger(tx, id)));
}
