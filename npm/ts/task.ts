// The second argument of a handler.

import { failureText, outputText } from "./answers.js";
import type { TaskKind } from "./generated/engine.js";
import type { Json } from "./json.js";
import type { Failure, Task } from "./types.js";
import { guarded } from "./wasm.js";

/** Sends `S`uccess, `F`ailure or a `H`eartbeat to the engine at once, and throws what it throws. */
export type Send = (letter: "S" | "F" | "H", json: string, token: string) => void;

/** What a group of calls has in common. `key` is the execution's, or empty if the calls come with tokens. */
export type Heading = [tag: number, kind: TaskKind, state: string, resource: string, execution: string, key: string];

/** Its methods are getters, so that they cost nothing unused and still work when destructured. */
export abstract class HandledTask implements Task {
  readonly kind: TaskKind;
  readonly state: string;
  readonly resource: string;
  readonly execution: string;
  readonly attempt: number;
  abstract readonly token: string;
  readonly #send: Send;
  #isHeld = false;

  constructor(heading: Heading, attempt: number, send: Send) {
    this.kind = heading[1];
    this.state = heading[2];
    this.resource = heading[3];
    this.execution = heading[4];
    this.attempt = attempt;
    this.#send = send;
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

  /** Whether its handler, in returning `value`, leaves it unanswered. */
  isHeld(value: unknown): boolean {
    return this.#isHeld && (value === undefined || (this.kind !== "callback" && this.kind !== "job"));
  }
}

export class TaskWithToken extends HandledTask {
  constructor(
    heading: Heading,
    readonly token: string,
    attempt: number,
    send: Send,
  ) {
    super(heading, attempt, send);
  }
}

/** For a handler that names only its input, and so hardly ever needs a token. Making one is a good part of a call. */
export class TaskWithKey extends HandledTask {
  readonly #executionKey: string;
  readonly #key: string;

  constructor(heading: Heading, key: string, attempt: number, send: Send) {
    super(heading, attempt, send);
    this.#executionKey = heading[5];
    this.#key = key;
  }

  get token(): string {
    return guarded((wasm) => wasm.tokenOf(this.#executionKey, this.#key, this.state));
  }

  toJSON(): object {
    return { ...this, token: this.token };
  }
}
