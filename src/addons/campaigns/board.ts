import {
  type Agent,
  type Board,
  type CampaignFinding,
  type Hypothesis,
  numbered,
} from "../../contracts/campaigns/board.ts";
import type { Charter } from "../../contracts/campaigns/charter.ts";
import {
  type Entry,
  type EntryKind,
  type EntryOf,
  linked,
  type RunOutcome,
} from "../../contracts/campaigns/entries.ts";
import { hasHandedOff, standingOf } from "./agenda.ts";

const MOST_INTERRUPTIONS = 3;
/** An outcome that is evidence leaves the hypothesis to its author's judgement. */
const AFTER_OUTCOME: Record<RunOutcome, Hypothesis["state"]> = {
  met: "testing",
  not_met: "testing",
  refused: "rejected",
  unexecuted: "unexecuted",
  cancelled: "unexecuted",
  incomplete: "inconclusive",
  unknown: "inconclusive",
};

export function emptyBoard(charter: Charter): Board {
  const agent = (name: string, role: Agent["role"]): Agent => {
    return { name, role, news: [], turn: null, turns_ended: 0, wrote: [], interruptions: 0, draft: null };
  };
  const implementers = Array.from({ length: charter.implementers }, (_, n) =>
    agent(`implementer-${n + 1}`, "implementer"),
  );
  return {
    ...{ charter, entries: 0, status: "active", reason: null, stopped: null, fault: null, exhausted: null },
    spent: { tokens: 0, seconds: 0 },
    agents: [...implementers, ...(charter.critic ? [agent("critic", "critic")] : [])],
    ...{ hypotheses: [], runs: [], findings: [], questions: [] },
  };
}

const agentNamed = (board: Board, name: string): Agent | undefined => board.agents.find((each) => each.name === name);

function tell(board: Board, name: string, { seq }: Entry): void {
  agentNamed(board, name)?.news.push(seq);
}

function tellImplementers(board: Board, entry: Entry): void {
  for (const { name, role } of board.agents) if (role === "implementer") tell(board, name, entry);
}

function moveHypothesis(board: Board, seq: number, state: Hypothesis["state"]): void {
  const hypothesis = numbered(board.hypotheses, seq);
  if (hypothesis && hypothesis.state !== "supported") hypothesis.state = state;
}

function endRun(board: Board, entry: Entry, seq: number | undefined, outcome: RunOutcome): void {
  const run = numbered(board.runs, seq);
  if (!run) return;
  Object.assign(run, { outcome, result: entry.seq });
  moveHypothesis(board, run.hypothesis, AFTER_OUTCOME[outcome]);
  tell(board, run.agent, entry);
}

/** Returns the run's hypothesis. Its result is no longer news to whoever has judged it. */
function judgeRun(board: Board, seq: number | undefined): number | undefined {
  const run = numbered(board.runs, seq);
  const agent = run && agentNamed(board, run.agent);
  if (run) run.judged = true;
  if (agent) agent.news = agent.news.filter((news) => news !== run.result);
  return run?.hypothesis;
}

function review(board: Board, entry: Entry, stateOf: (finding: CampaignFinding) => CampaignFinding["state"]): void {
  const finding = numbered(board.findings, linked(entry, "reviews"));
  if (!finding) return;
  finding.state = stateOf(finding);
  if (finding.state === "accepted") moveHypothesis(board, finding.hypothesis, "supported");
  if (finding.state !== "blocked" && finding.state !== "rejected") return;
  moveHypothesis(board, finding.hypothesis, finding.state === "blocked" ? "inconclusive" : "rejected");
  tell(board, finding.agent, entry);
}

function steer(board: Board, entry: EntryOf<"steering">): void {
  const { action } = entry.body;
  if (action === "stop") {
    board.stopped = `Stopped by ${entry.author.replace(/^user:/, "")}.`;
    for (const agent of board.agents) agent.turn = null;
  } else if (action === "cancel") endRun(board, entry, linked(entry, "cancels"), "cancelled");
  else if (action === "answer") {
    const question = numbered(board.questions, linked(entry, "answers"));
    board.questions = board.questions.filter((open) => open !== question);
    tell(board, question?.agent ?? "", entry);
  } else if (action === "steer") {
    Object.assign(board, { fault: null, questions: [] });
    tellImplementers(board, entry);
  } else review(board, entry, () => (action === "accept" ? "accepted" : "rejected"));
}

function endTurn(board: Board, entry: EntryOf<"turn_end">): void {
  const { ending, tokens, seconds, draft } = entry.body;
  const agent = agentNamed(board, entry.body.agent) as Agent;
  const cutShort = ending === "interrupted" && !hasHandedOff(agent);
  board.spent = { tokens: board.spent.tokens + tokens, seconds: board.spent.seconds + seconds };
  // A turn that wrote nothing leaves what it saw still new.
  if (cutShort) agent.news.push(entry.seq);
  else if (agent.wrote.length > 0) agent.news = agent.news.filter((seq) => seq > (agent.turn ?? 0));
  Object.assign(agent, {
    ...{ turn: null, wrote: [], turns_ended: agent.turns_ended + 1, draft: draft ?? agent.draft },
    interruptions: cutShort ? agent.interruptions + 1 : 0,
  });
  if (ending === "exhausted") board.exhausted = entry.summary;
  if (ending === "silent" || ending === "failed") board.fault = entry.summary;
  if (agent.interruptions >= MOST_INTERRUPTIONS)
    board.fault = `${agent.name} lost ${agent.interruptions} turns in a row.`;
}

const EFFECTS: { [Kind in EntryKind]: (board: Board, entry: EntryOf<Kind>) => unknown } = {
  opening: tellImplementers,
  proposal(board, { seq, author: agent, summary, links }) {
    board.hypotheses.push({ seq, agent, summary, state: "proposed", combines: links.map((link) => link.seq) });
  },
  run_request(board, entry) {
    const { seq, author: agent, summary, body } = entry;
    const hypothesis = linked(entry, "tests") ?? 0;
    const pending = { outcome: null, result: null, judged: false, gate: null, measurement: null };
    board.runs.push({ seq, agent, summary, hypothesis, commit: body.commit, flags: body.flags, ...pending });
    moveHypothesis(board, hypothesis, "testing");
    const author = agentNamed(board, agent);
    if (author && body.commit) author.draft = body.commit;
  },
  result(board, entry) {
    const { outcome, flags, seconds, gate = null, measurement = null } = entry.body;
    const run = numbered(board.runs, linked(entry, "reports"));
    if (run) Object.assign(run, { gate, measurement, flags: [...run.flags, ...flags] });
    board.spent.seconds += seconds;
    endRun(board, entry, run?.seq, outcome);
  },
  assessment(board, entry) {
    const hypothesis = judgeRun(board, linked(entry, "judges")) ?? linked(entry, "tests");
    moveHypothesis(board, hypothesis ?? 0, entry.body.verdict);
  },
  finding(board, entry) {
    const { seq, author: agent, summary } = entry;
    const run = linked(entry, "cites") ?? 0;
    const [hypothesis, state] = [
      judgeRun(board, run) ?? 0,
      board.charter.critic ? "in_review" : "needs_person",
    ] as const;
    board.findings.push({ seq, agent, summary, hypothesis, run, state, branch: null, url: null });
  },
  question: (board, { seq, author: agent, summary }) => board.questions.push({ seq, agent, summary }),
  steering: steer,
  critique(board, entry) {
    review(board, entry, ({ run }) => {
      if (entry.body.verdict === "block") return "blocked";
      return numbered(board.runs, run)?.flags.length ? "needs_person" : "accepted";
    });
  },
  publication(board, entry) {
    const finding = numbered(board.findings, linked(entry, "publishes"));
    if (finding) Object.assign(finding, entry.body, { state: entry.body.branch ? "published" : "unpublished" });
  },
  turn_start: (board, { seq, body }) => Object.assign(agentNamed(board, body.agent) as Agent, { turn: seq }),
  turn_end: endTurn,
};

/** The board once `entry` is written. It reads no clock and no table, so the entries alone give it again. */
export function applyEntry(before: Board, entry: Entry): Board {
  const board = { ...structuredClone(before), entries: entry.seq };
  agentNamed(board, entry.author)?.wrote.push(entry.kind);
  EFFECTS[entry.kind](board, entry as never);
  Object.assign(board, standingOf(board));
  if (board.status !== "stopped" && board.status !== "done") return board;

  const underWay = new Set([
    ...board.runs.flatMap(({ outcome, hypothesis }) => (outcome ? [] : hypothesis)),
    ...board.findings.flatMap(({ state, hypothesis }) =>
      ["in_review", "needs_person"].includes(state) ? hypothesis : [],
    ),
  ]);
  for (const hypothesis of board.hypotheses) {
    if (["proposed", "testing"].includes(hypothesis.state) && !underWay.has(hypothesis.seq))
      hypothesis.state = "abandoned";
  }
  return board;
}

export function rebuildBoard(entries: Entry[]): Board {
  const [opening] = entries;
  if (opening?.kind !== "opening") throw new Error("A ledger starts with its opening.");
  return entries.reduce(applyEntry, emptyBoard(opening.body.charter));
}
