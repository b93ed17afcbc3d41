// Starts the inlined wasm on first use, and replaces it if it ever traps.

import { SteplabError } from "./errors.js";
import * as glue from "./generated/engine.js";
import encoded from "./generated/wasm.json" with { type: "json" };
import { enlist, names } from "./names.js";

/** What the wasm crate exports. */
export type Engine = typeof glue;

/** wasm-bindgen's message for an object whose instance has been replaced. */
const STALE_OBJECT = "Invalid stale object from previous Wasm instance";

/** The engine itself broke down, which is never a workflow's doing. */
export class EngineFailure extends Error {
  override readonly name = "EngineFailure";
  readonly code = "EngineFailure";
}

let started: Engine | undefined;

/** How often the instance has been replaced. */
let restarts = 0;

/** The wasm's exports. Calls that can fail belong in {@link guarded}. */
export function engine(): Engine {
  started ??= start();
  return started;
}

/**
 * Calls into the wasm. A trap leaves its memory in an unknown state, so the instance is replaced and the caller gets an
 * {@link EngineFailure}. Keep users' code out of `call`: its stack overflow would pass for the engine's.
 */
export function guarded<T>(call: (wasm: Engine) => T): T {
  const wasm = engine();
  try {
    return call(wasm);
  } catch (thrown) {
    throw recover(wasm, thrown);
  }
}

/** Frees an object of the wasm, unless it went with an instance that crashed: the glue would free it in the new one. */
export function release(object: { free(): void }): void {
  if (isCurrent(object)) guarded(() => object.free());
}

/** The glue stamps each object with the number of its instance. */
export const isCurrent = (object: object): boolean => (object as { __wbg_inst?: number }).__wbg_inst === restarts;

function start(): Engine {
  glue.initSync({ module: decodeBase64(encoded.base64) });
  glue.shareNames(names, enlist);
  // A plain copy is quicker to read than the getters of a bundled namespace.
  return { ...glue };
}

function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  if (globalThis.Buffer) return globalThis.Buffer.from(text, "base64");
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** Restarts the engine if `thrown` came from a trap, and gives the error to throw in its place. */
function recover(wasm: Engine, thrown: unknown): unknown {
  if (isTrap(thrown)) {
    wasm.__wbg_reset_state();
    restarts++;
    wasm.shareNames(names, enlist);
    return new EngineFailure(
      `Steplab's engine crashed (${thrown.message}) and was restarted. This is a bug in Steplab, or it ran out of memory.`,
      { cause: thrown },
    );
  }
  if (thrown instanceof Error && thrown.message === STALE_OBJECT) {
    return new EngineFailure("This object was lost when Steplab's engine crashed. Create it again.", { cause: thrown });
  }
  return isRefusal(thrown) ? new SteplabError(thrown.code, thrown.message, thrown.diagnostics) : thrown;
}

function isRefusal(thrown: unknown): thrown is glue.Refusal {
  return typeof thrown === "object" && thrown !== null && !(thrown instanceof Error) && "code" in thrown;
}

/** An overflow of the host's stack is a RangeError, or in Firefox an InternalError. */
function isTrap(thrown: unknown): thrown is Error {
  return (
    thrown instanceof WebAssembly.RuntimeError ||
    thrown instanceof RangeError ||
    (thrown instanceof Error && thrown.name === "InternalError")
  );
}
