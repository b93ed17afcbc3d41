import { describeThrown, outputText } from "./answers.js";
import type { WasmInvocation } from "./generated/engine.js";
import { type Json, rawJson } from "./json.js";
import type { Failure, Handler } from "./types.js";
import { guarded, release } from "./wasm.js";

/** A Lambda function for Node.js: async, or with a callback. */
export type LambdaHandler = (
  event: Json,
  context: Json,
  callback: (error?: unknown, result?: unknown) => void,
) => unknown;

const LONGEST_INVOCATION_MS = 900_000;

/**
 * Makes a handler of a real Lambda function. It gets the event that AWS would give it, and its result or error is
 * wrapped as the task's `Resource` wraps it. `context` adds to or replaces members of the context object.
 */
export function lambda(handler: LambdaHandler, context: object = {}): Handler {
  if (typeof handler !== "function") throw new TypeError("lambda takes the function's handler.");
  return async (input, task) => {
    const text = outputText(input);
    const invocation = guarded((wasm) => new wasm.WasmInvocation(task.resource, text, task.token));
    try {
      const [event, name, requestId] = JSON.parse(guarded(() => invocation.request()));
      let returned: string;
      try {
        returned = outputText(await invoke(handler, event, { ...contextOf(name, requestId), ...context }));
      } catch (thrown) {
        return failed(invocation, thrown);
      }
      return rawJson(guarded(() => invocation.result(returned)));
    } finally {
      release(invocation);
    }
  };
}

function invoke(handler: LambdaHandler, event: Json, context: object): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const returned = handler(event, context, (error, result) => (error == null ? resolve(result) : reject(error)));
    if (returned !== undefined || handler.length < 3) resolve(returned);
  });
}

function contextOf(nameOrArn: string, awsRequestId: string): object {
  const functionName = nameOrArn.split(":function:").at(-1)?.split(":")[0];
  return {
    awsRequestId,
    functionName,
    functionVersion: "$LATEST",
    invokedFunctionArn: nameOrArn,
    logGroupName: `/aws/lambda/${functionName}`,
    logStreamName: awsRequestId,
    memoryLimitInMB: "128",
    callbackWaitsForEmptyEventLoop: true,
    getRemainingTimeInMillis: () => LONGEST_INVOCATION_MS,
  };
}

function failed(invocation: WasmInvocation, thrown: unknown): unknown {
  const { name, message } = describeThrown(thrown);
  const trace = String((thrown as Error | undefined)?.stack ?? "");
  const outcome: { Ok?: Json; Err?: Failure } = JSON.parse(guarded(() => invocation.failure(name, message, trace)));
  if (outcome.Err) throw { name: outcome.Err.error, message: outcome.Err.cause };
  return outcome.Ok;
}
