// `npm run bench -- [ROW...] [--seed N] [--rounds N] [--no-native] [--no-build]`

import { randomInt } from "node:crypto";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { coldRows } from "./cold.js";
import { definitionRows } from "./definitions.js";
import { type Contender, duration, inTurns, type Row } from "./measure.js";
import { runRows } from "./runs.js";

const ROWS = [...runRows, ...definitionRows, ...coldRows];

const COLUMNS = {
  Workload: 17,
  Steplab: 9,
  Peer: 9,
  Ratio: 7,
  Floor: 10,
  Native: 9,
  "JSON only": 9,
  "Fastest peer": 0,
};

const { values: options, positionals: patterns } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: String(randomInt(1_000_000)) },
    rounds: { type: "string", default: "9" },
    // scripts/main.ts acts on this one.
    "no-build": { type: "boolean" },
    "no-native": { type: "boolean", default: false },
  },
});

async function report(row: Row): Promise<void> {
  const { steplab, peers, native, json } = await row.prepare(Number(options.seed));
  const contenders = [steplab, ...Object.values(peers), options["no-native"] ? undefined : native, json];
  const times = await inTurns(
    contenders.filter((contender) => contender !== undefined),
    Number(options.rounds),
  );
  const timeOf = (contender?: Contender) => (contender && times.get(contender)) ?? Number.NaN;
  const [name, fastest] = Object.entries(peers).reduce((a, b) => (timeOf(a[1]) <= timeOf(b[1]) ? a : b));
  const ratio = timeOf(fastest) / timeOf(steplab);
  const floor = `${row.floor}x${ratio < row.floor ? " MISSED" : ""}`;
  const show = (contender?: Contender) => duration(timeOf(contender));
  printLine([row.name, show(steplab), show(fastest), `${ratio.toFixed(1)}x`, floor, show(native), show(json), name]);
}

/** A line of a Markdown table, which docs/performance.md can take as it is. */
function printLine(cells: readonly string[]): void {
  const widths = Object.values(COLUMNS);
  console.log(`| ${cells.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join(" | ")} |`);
}

const rows = ROWS.filter(({ name }) => patterns.length === 0 || patterns.some((pattern) => name.includes(pattern)));
if (rows.length === 0) {
  console.error(`No row matches. The rows are: ${ROWS.map(({ name }) => name).join(", ")}`);
  process.exit(2);
}
console.log(`Seed ${options.seed}, Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}\n`);
printLine(Object.keys(COLUMNS));
printLine(Object.values(COLUMNS).map((width) => "-".repeat(Math.max(width, 3))));
for (const row of rows) await report(row);
