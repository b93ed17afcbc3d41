// What `steplab serve` prints: a line for each thing, or with --json an object.

import { describeThrown } from "../answers.js";
import type { Passenger } from "../autopilot.js";
import type { Simulator } from "../simulator.js";
import type { Pending } from "../types.js";
import { describeTask } from "./attendant.js";
import { bold, cyan, dim, red, stderr, stdout } from "./terminal.js";

interface LogFlags {
  json?: boolean;
  quiet?: boolean;
}

export function logStart(url: string, stateMachines: string[], { json }: LogFlags): void {
  if (json) {
    stdout.json({ event: "listening", url, stateMachines });
    return;
  }
  for (const arn of stateMachines) stdout.line(dim(arn));
  stdout.line("Listening on ", bold(url));
}

export function logFault(fault: unknown): void {
  const { name, message } = describeThrown(fault);
  stderr.line(red("error"), `: ${name}: ${message}`);
}

/** Tells of each task that comes to wait, with what it takes to answer it. */
export class WaitLog implements Passenger {
  readonly isAwaited = false;
  readonly failed = logFault;

  constructor(
    readonly simulator: Simulator,
    readonly flags: LogFlags,
  ) {}

  moved(): undefined {
    this.simulator.endpoint.autopilot.checkHandlers(logFault);
    if (this.flags.quiet) return;
    const tasks: Pending[] = JSON.parse(this.simulator.read((core) => core.takeNewWaits()));
    for (const task of tasks) {
      if (this.flags.json) stdout.json({ event: "waiting", ...task });
      else stdout.line(bold(task.execution), `: ${describeTask(task, this.simulator.now)}`, cyan(means(task)));
    }
  }
}

function means({ kind, token, resource }: Pending): string {
  if (token !== undefined) return ` token ${token}`;
  return kind === "activity" ? ` poll ${resource}` : "";
}
