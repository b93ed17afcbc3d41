// Moves a simulator for those who cannot call `settle` or `advance`: clients that only send requests, and real time.

import type { Dispatcher } from "./dispatcher.js";
import type { WasmSimulator } from "./generated/engine.js";
import type { Simulator } from "./simulator.js";

/** Something that waits on a simulator, and is told whenever it has moved. */
export interface Passenger {
  /** Gives a time to which it wants a virtual clock moved, if any. */
  moved(): number | undefined;
  /** The simulator could not go on. */
  failed(fault: unknown): void;
  /** Whether somebody awaits it, so that a timer in real time is worth keeping the process alive for. */
  readonly isAwaited: boolean;
}

/** Longer delays are slept in parts: `setTimeout` fires at once past 24 days, and the machine may be suspended. */
const LONGEST_SLEEP = 5 * 60_000;

export class Autopilot {
  readonly #simulator: Simulator;
  readonly #dispatcher: Dispatcher;
  readonly #passengers = new Set<Passenger>();
  #state: "off" | "idle" | "stirred" | "stopped" = "off";
  /** How far the simulator's clock is ahead of the real one, if it follows that. */
  #lead: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #watched: Promise<void> | undefined;

  constructor(simulator: Simulator, dispatcher: Dispatcher) {
    this.#simulator = simulator;
    this.#dispatcher = dispatcher;
  }

  /** From now on handlers are called as soon as their tasks open. */
  engage(passenger?: Passenger): void {
    if (passenger) this.#passengers.add(passenger);
    if (this.#state === "off") this.#state = "idle";
    this.stir();
  }

  followRealTime(): void {
    this.#lead = this.#simulator.now - Date.now();
    this.engage();
  }

  /** Brings a clock that follows real time up to date. After an `advance` it runs on from there. */
  keepTime(core: WasmSimulator): void {
    if (this.#lead === undefined) return;
    const real = Date.now();
    if ((core.nextDeadline() ?? Number.POSITIVE_INFINITY) <= real + this.#lead) this.stir();
    this.#lead = core.followClock(real + this.#lead) - real;
  }

  /** Takes a turn soon, once the caller is done. */
  stir(): void {
    if (this.#state !== "idle") return;
    this.#state = "stirred";
    Promise.resolve().then(() => this.#turn());
  }

  stop(): void {
    this.#state = "stopped";
    clearTimeout(this.#timer);
  }

  /** Reports, once, if a handler has returned what is not JSON. Its task then waits unanswered. */
  checkHandlers(report: (fault: unknown) => void): void {
    try {
      this.#dispatcher.checkResults();
    } catch (fault) {
      report(fault);
    }
  }

  #turn(): void {
    if (this.#state === "stopped") return;
    this.#state = "idle";
    try {
      let target: number | undefined = 0;
      while (target !== undefined) target = this.#move(target);
      this.#setAlarm();
    } catch (fault) {
      for (const passenger of this.#passengers) passenger.failed(fault);
    }
  }

  /** Gives the time to move to next, unless there is nothing more to do for now. */
  #move(target: number): number | undefined {
    const answer = this.#simulator.read((core) => core.advance(this.#dispatcher.takeReplies(), target));
    if (answer[0] === "C") {
      this.#dispatcher.call(answer);
      return target;
    }
    if (answer[0] === "W") this.#watchHandlers();
    const wishes = Array.from(this.#passengers, (passenger) => passenger.moved());
    return answer[0] === "D" && this.#lead === undefined ? wishes.find((time) => time !== undefined) : undefined;
  }

  #watchHandlers(): void {
    const change = this.#dispatcher.change();
    if (change !== this.#watched) change.then(() => this.stir());
    this.#watched = change;
  }

  #setAlarm(): void {
    if (this.#lead === undefined) return;
    clearTimeout(this.#timer);
    const deadline = this.#simulator.nextDeadline();
    if (deadline === undefined) return;
    const delay = deadline - this.#lead - Date.now();
    this.#timer = setTimeout(() => this.stir(), Math.min(delay, LONGEST_SLEEP));
    if (delay > LONGEST_SLEEP || ![...this.#passengers].some((passenger) => passenger.isAwaited)) letGo(this.#timer);
  }
}

/** Keeps a timer from keeping Node alive. A browser's timer is a number. */
export function letGo(timer: ReturnType<typeof setTimeout>): void {
  (timer as { unref?: () => void }).unref?.();
}
