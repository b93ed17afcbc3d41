// The text of what a task is answered with.

import { SteplabError } from "./errors.js";
import { optionsText, payloadText } from "./json.js";
import type { Failure } from "./types.js";

export const outputText = (output: unknown): string => payloadText(output, "InvalidOutput", "The output");

/** An `Error` counts as if it had been thrown. Any other shape is refused: its name and cause would be lost. */
export function failureText(failure: Failure | Error = {}): string {
  if (isError(failure)) return thrownText(failure);
  const { error, cause, ...others } = Object(failure) as Failure;
  if (typeof failure !== "object" || ((error ?? cause) === undefined && Object.keys(others).length > 0)) {
    throw new SteplabError("ValidationException", "A failure is { error, cause }, or an Error.");
  }
  return optionsText({ error, cause }, "ValidationException", "The failure");
}

/** It may come from another realm, where `instanceof` does not hold. */
const isError = (value: unknown): value is Error => typeof (value as Error | null)?.stack === "string";

export function thrownText(thrown: unknown): string {
  const { name, message } = describeThrown(thrown);
  return JSON.stringify({ error: name, cause: message });
}

/** Anything can be thrown: an error of another realm, `{ error, cause }`, or text. */
export function describeThrown(thrown: unknown): { name: string; message: string } {
  const { error, cause, name = error, message = cause } = Object(thrown) as Record<string, unknown>;
  const fallback = typeof thrown === "object" ? "" : String(thrown);
  const text = (value: unknown, otherwise: string) => (typeof value === "string" ? wellFormed(value) : otherwise);
  return { name: text(name, "Error"), message: text(message, wellFormed(fallback)) };
}

/** A message that was cut in the middle of a character is still a message. */
const wellFormed = (text: string): string => text.replace(/\p{Surrogate}/gu, "\ufffd");
