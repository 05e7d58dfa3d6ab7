export interface ProgressBar {
  advance(resumed: boolean): void;
  close(): void;
}

const WIDTH = 24;
const CLEAR_LINE = "\r\x1b[2K";

/** One live line on a terminal; in a pipe, a line for each tenth. */
export function progressBar(total: number): ProgressBar {
  const stream = process.stderr;
  const live = stream.isTTY && process.env.TERM !== "dumb";
  const start = performance.now();
  let [done, earlier] = [0, 0];
  const tenth = (count: number): number => Math.floor((count * 10) / total);
  return {
    advance(resumed) {
      done++;
      earlier += Number(resumed);
      const count = `${done} of ${total} commits${earlier > 0 ? ` (${earlier} resumed)` : ""}`;
      if (live) {
        const bar = "█".repeat(Math.round((done / total) * WIDTH)).padEnd(WIDTH, "░");
        const seconds = Math.ceil(((performance.now() - start) / 1000 / (done - earlier)) * (total - done));
        const line = `${bar} ${count}${done > earlier ? `, ${seconds} s left` : ""}`;
        stream.write(CLEAR_LINE + line.slice(0, (stream.columns || 80) - 1));
      } else if (tenth(done) > tenth(done - 1)) stream.write(`${count}\n`);
    },
    close() {
      if (live) stream.write(CLEAR_LINE);
    },
  };
}
