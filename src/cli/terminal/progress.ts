import type { StageProgress } from "../../contracts/decision/run-document.ts";
import { plain } from "../../reporters/terminal.ts";

export interface Progress {
  update(progress: StageProgress): void;
  close(): void;
}

const LABELS: Record<string, string> = {
  change: "reading the change",
  reviewer: "security review",
  quality: "quality review",
  select: "choosing tests",
  run: "running tests",
  environment: "environment",
};
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const CLEAR_LINE = "\r\x1b[2K";

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
const labelOf = ({ stage, shard }: StageProgress): string => `${LABELS[stage] ?? stage}${shard ? ` ${shard}` : ""}`;

function plainLines(stream: NodeJS.WriteStream): Progress {
  return {
    update(progress) {
      const { stage, status, agent, duration_ms = 0, detail = "" } = progress;
      if (agent) stream.write(`${agent.role}: ${agent.status}, ${seconds(agent.duration_ms)}\n`);
      else if (status === "failed") stream.write(`${labelOf(progress)}: failed: ${plain(detail)}\n`);
      else if (status === "finished" && stage in LABELS)
        stream.write(`${labelOf(progress)}: ${seconds(duration_ms)}\n`);
    },
    close() {},
  };
}

/** One line that names what is running now, and is gone when the report starts. */
function liveLine(stream: NodeJS.WriteStream): Progress {
  const running = new Set<string>();
  const start = performance.now();
  let frame = 0;
  const draw = (): void => {
    const line = `${SPINNER[frame++ % SPINNER.length]} ${seconds(performance.now() - start)}  ${[...running].join(" · ")}`;
    stream.write(CLEAR_LINE + line.slice(0, (stream.columns || 80) - 1));
  };
  const timer = setInterval(draw, 100).unref();
  return {
    update(progress) {
      if (progress.status === "started") running.add(labelOf(progress));
      else running.delete(labelOf(progress));
      draw();
    },
    close() {
      clearInterval(timer);
      stream.write(CLEAR_LINE);
    },
  };
}

export function showProgress(): Progress {
  const stream = process.stderr;
  return stream.isTTY && process.env.TERM !== "dumb" ? liveLine(stream) : plainLines(stream);
}
