// `npm run bench -- memory`: what the process holds. Each measure has a process of its own, as wasm memory never shrinks.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { distributedMap, waiting } from "./features.js";
import { duration, median } from "./measure.js";
import { steplab } from "./packages.js";
import { workloadNamed } from "./runs.js";

const megabytes = (bytes: number) => `${Math.round(bytes / 1e6)} MB`;
const resident = () => megabytes(process.memoryUsage.rss());
const peak = () => megabytes(process.resourceUsage().maxRSS * 1024);

/** The median time to deliver one of the first thousand tokens, taken by the hundred. */
function delivery(simulator: ReturnType<typeof waiting>): string {
  const tokens = simulator
    .executions()
    .slice(0, 1000)
    .map((execution) => execution.pending()[0]?.token);
  const times = Array.from({ length: 10 }, () => {
    const start = performance.now();
    for (const token of tokens.splice(0, 100)) simulator.sendTaskSuccess(token, {});
    return (performance.now() - start) / 100;
  });
  return duration(median(times));
}

const MEASURES: Record<string, () => Promise<string>> = {
  async "A million runs of order-jsonpath in one loop"() {
    const { definition, input, handlers } = workloadNamed("order-jsonpath", 1);
    const machine = new steplab.StateMachine(definition);
    const sizes = [];
    for (let count = 1; count <= 1_000_000; count++) {
      await machine.run(input, { handlers });
      if (count === 100_000 || count === 1_000_000) sizes.push(resident());
    }
    return `${sizes[0]} after 100,000; ${sizes[1]} at the end`;
  },
  async "100,000 executions waiting for tokens"() {
    waiting(1000).dispose();
    const before = process.memoryUsage.rss();
    const many = waiting(100_000);
    const size = `${megabytes(process.memoryUsage.rss() - before)} more than before`;
    for (let round = 0; round < 20; round++) delivery(waiting(1000));
    return `${size}; delivering one takes ${delivery(many)}, and ${delivery(waiting(1000))} among 1,000`;
  },
  async "Distributed Map of 100,000 rows, under `run`"() {
    const { machine, ...options } = distributedMap(100_000);
    assert.equal((await machine.run({}, options)).status, "SUCCEEDED");
    return `${peak()} at most`;
  },
  async "The same in a `Simulator`, which keeps every child's history"() {
    const { machine, objects, handlers } = distributedMap(100_000);
    const simulator = new steplab.Simulator({ objects });
    const execution = simulator.start(machine, {}, { handlers });
    await simulator.settle();
    assert.equal(execution.status, "SUCCEEDED");
    return `${peak()} at most`;
  },
};

const chosen = MEASURES[process.argv.at(-1) ?? ""];
if (chosen) {
  console.log(await chosen());
} else {
  console.log("| Work | Resident memory of the process |\n|---|---|");
  for (const name of Object.keys(MEASURES)) {
    const printed = execFileSync(process.execPath, ["scripts/run.mjs", "bench/memory.ts", name], { encoding: "utf8" });
    console.log(`| ${name} | ${printed.trim()} |`);
  }
}
