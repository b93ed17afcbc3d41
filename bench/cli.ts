// The CLI, in a process of its own.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { root } from "../scripts/shell.js";

const CLI = join(root, "npm/dist/cli.cjs");

/** The path of a new file, which lasts as long as this process. */
export function fileOf(name: string, content: object): string {
  const folder = mkdtempSync(join(tmpdir(), "steplab-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), JSON.stringify(content, null, 2));
  return join(folder, name);
}

export function cli(command: string, file: string): () => void {
  return () => execFileSync(process.execPath, [CLI, command, file], { maxBuffer: 1 << 28 });
}

/** Serves a machine for as long as this process lasts, and gives a way to call an operation there. */
export async function served(file: string) {
  const server = spawn(process.execPath, [CLI, "serve", file, "--port=0", "--quiet", "--json"]);
  process.on("exit", () => server.kill());
  const { url } = JSON.parse(String(await once(server.stdout, "data")));
  for (const handle of [server, ...(server.stdio as unknown as Socket[])]) handle.unref();
  return async (operation: string, body: object) => {
    const sent = request(url, { method: "POST", headers: { "x-amz-target": `AWSStepFunctions.${operation}` } });
    const response: IncomingMessage = (await once(sent.end(JSON.stringify(body)), "response"))[0];
    assert.equal(response.statusCode, 200);
    return (await json(response)) as Record<string, string>;
  };
}
