// The second argument of a handler.

import { failureText, outputText } from "./answers.js";
import type { TaskKind } from "./generated/engine.js";
import type { Json } from "./json.js";
import type { Failure, Task } from "./types.js";
import { guarded } from "./wasm.js";

/** Sends `S`uccess, `F`ailure or a `H`eartbeat to the engine at once, and throws what it throws. */
export type Send = (letter: "S" | "F" | "H", json: string, token: string) => void;

/** What a group of calls has in common. */
export type Heading = [tag: number, kind: TaskKind, state: string, resource: string, execution: string, key: string];

/** Its token and methods are getters, so that they cost nothing unused and still work when destructured. */
export class HandledTask implements Task {
  readonly kind: TaskKind;
  readonly state: string;
  readonly resource: string;
  readonly execution: string;
  readonly attempt: number;
  readonly #heading: Heading;
  readonly #key: string;
  readonly #send: Send;
  #isHeld = false;

  constructor(heading: Heading, key: string, attempt: number, send: Send) {
    this.kind = heading[1];
    this.state = heading[2];
    this.resource = heading[3];
    this.execution = heading[4];
    this.attempt = attempt;
    this.#heading = heading;
    this.#key = key;
    this.#send = send;
    // A token that is there to be passed on must be in a copy of the task too.
    if (this.kind !== "task") Object.defineProperty(this, "token", { value: this.token, enumerable: true });
  }

  get token(): string {
    return guarded((wasm) => wasm.tokenOf(this.#heading[5], this.#key, this.#heading[2]));
  }

  get succeed() {
    return (output?: Json) => this.#send("S", outputText(output), this.token);
  }

  get fail() {
    return (failure?: Failure | Error) => this.#send("F", failureText(failure), this.token);
  }

  get heartbeat() {
    return () => this.#send("H", "", this.token);
  }

  get hold() {
    return () => {
      this.#isHeld = true;
    };
  }

  toJSON(): object {
    return { ...this, token: this.token };
  }

  /** Whether its handler, in returning `value`, leaves it unanswered. */
  isHeld(value: unknown): boolean {
    return this.#isHeld && (value === undefined || (this.kind !== "callback" && this.kind !== "job"));
  }
}
