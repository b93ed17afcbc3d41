import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { callback, debugging, flow, task } from "./debugging.mjs";
import { pageTest, shows } from "./harness.mjs";

const EXAMPLES = [
  ["credit-check", ["Send success"], '"approved"'],
  ["order", ["Raise event"], '"Order b7dd836b-e913-4446-9912-d400befebec5 has been approved."'],
  ["human-review", ["Poll", "Send success"], "Output"],
  ["tour", ["Send success"], '"P-88"'],
  ["hello-express", [], "Hello, world!"],
];

pageTest("each example needs a click only where it waits", async (tab) => {
  const { inbox } = debugging(tab);
  await tab.expectStatus("Not started");
  for (const [name, clicks, output] of EXAMPLES) {
    await tab.choose("Examples", new RegExp(`^${name}`));
    await tab.click("Run");
    for (const button of clicks) await tab.click(button);
    await tab.expectStatus("SUCCEEDED");
    await shows(inbox.locator(".outcome"), output);
  }
});

pageTest("the public names each find one control", async (tab) => {
  const { page } = tab;
  await tab.click("Run");
  await tab.button("Send success").waitFor();
  const buttons = ["Run", "Send success", "Send failure", "Send heartbeat"].map(tab.button);
  const labels = ["Definition", "Input", "Execution status"].map((name) => page.getByLabel(name));
  for (const control of [...buttons, ...labels, page.getByRole("status")]) {
    assert.equal(await control.count(), 1, `${control}`);
  }
});

pageTest("a pasted definition runs, and takes an edited answer with its numbers exact", async (tab) => {
  const { inbox, run, token, painted, list } = debugging(tab);
  await run(flow({ Ask: callback({ TimeoutSeconds: 300 }), Work: task() }));
  await shows(inbox.locator(".message"), `Queuehttps://sqs.example/answerstoken: "${await token()}"`);
  await shows(inbox, "Times out in 5 min");
  await painted("Ask", "waiting");
  await inbox.getByLabel("Output").fill('{"id": 1,}');
  await shows(inbox, "trailing comma");
  assert.ok(await tab.button("Send success").isDisabled());
  await inbox.getByLabel("Output").fill('{"id": 9007199254740993}');
  await tab.click("Send success");
  await painted("Work", "waiting");
  await tab.click("Send success");
  await shows(inbox.locator(".outcome"), "id: 9007199254740993");
  await shows(list("History"), "LambdaFunctionSucceeded");
});

pageTest("a heartbeat buys time, and the token of a task that timed out gets AWS's error", async (tab) => {
  const { inbox, alert, clock } = debugging(tab);
  await tab.click("Run");
  await tab.button("Send heartbeat").waitFor();
  await tab.click("Advance");
  await shows(inbox, "Heartbeat in 30 s, timeout in 1 min 30 s");
  await tab.click("Send heartbeat");
  await shows(inbox, "Heartbeat in 1 min, timeout in 1 min 30 s");
  await tab.click("Time out");
  await shows(inbox.locator(".outcome"), '"referred"');
  await shows(clock, "+1 min 30 s");
  await tab.click("Reuse token");
  await shows(alert, "TaskTimedOut: Task Timed Out: 'Provided task does not exist anymore'");
});

pageTest("failure suggests the state's own errors, and a retry has a new token", async (tab) => {
  const { inbox, run, token } = debugging(tab);
  const errors = { Retry: [{ ErrorEquals: ["Busy"] }, { ErrorEquals: ["Gone"], MaxAttempts: 0 }] };
  await run(flow({ Ask: callback(errors) }));
  const first = await token();
  await tab.click("Send failure");
  await shows(inbox, "attempt 2");
  assert.notEqual(await token(), first);
  await tab.choose("Suggest an error", "Gone");
  await inbox.getByLabel("Cause").fill("<b>for good</b>");
  await tab.click("Send failure");
  await tab.expectStatus("FAILED");
  await shows(inbox.locator(".outcome"), "Gone<b>for good</b>");
});

pageTest("a copied command reaches the program as it was typed", async (tab) => {
  const { inbox, run, token, clipboard } = debugging(tab);
  const output = JSON.stringify("it's $HOME and `this`");
  await run(flow({ Ask: callback() }));
  await inbox.getByLabel("Output").fill(output);
  await tab.choose("Copy AWS CLI", "Success");
  const words = execFileSync("sh", ["-c", `aws() { printf '%s\\n' "$@"; }; ${await clipboard()}`], {
    encoding: "utf8",
  });
  const expected = ["stepfunctions", "send-task-success", `--task-token=${await token()}`, `--task-output=${output}`];
  assert.deepEqual(words.trimEnd().split("\n"), expected);
});

pageTest("an event that comes early queues, and is taken when its state is reached", async (tab) => {
  const { inbox, run, clipboard } = debugging(tab);
  await run(flow({ First: task(), Wait: task({ Resource: "steplab:waitForEvent", Parameters: { Name: "go on" } }) }));
  await inbox.getByLabel("Payload").fill('"early"');
  await tab.click("Copy curl");
  assert.match(await clipboard(), /^curl .*\/raiseEvent\/go%20on.* --data-raw '"early"'$/);
  await tab.click("Raise event");
  await shows(inbox, 'Queued eventsgo on"early"');
  await tab.click("Send success");
  await shows(inbox.locator(".outcome"), '"early"');
});

pageTest("an early event that is half typed stays when a state starts to wait", async (tab) => {
  const { inbox, run } = debugging(tab);
  const wait = (Name) => task({ Resource: "steplab:waitForEvent", Parameters: { Name } });
  await run(flow({ First: task(), Wait: wait("go on"), Again: wait("again") }));
  await tab.button("Send success").waitFor();
  const early = inbox.locator("article", { hasText: "An early event" });
  await early.getByLabel("Payload").fill('"typed"');
  await tab.click("Send success");
  await shows(inbox.locator(".task"), "Wait");
  assert.equal(await early.getByLabel("Payload").inputValue(), '"typed"');
  await early.getByRole("button", { name: "Raise event" }).click();
  await shows(inbox.locator(".task"), "Again");
  await early.waitFor({ state: "detached" });
});

pageTest("several executions wait at once", async (tab) => {
  const { token, runs } = debugging(tab);
  await tab.click("Run");
  const first = await token();
  await tab.click("Run");
  await tab.button("Go to #1").waitFor();
  await tab.click("Send failure");
  await tab.expectStatus("FAILED");
  await tab.click("Go to #1");
  assert.equal(await token(), first);
  await tab.click("Send success");
  await shows(runs, "#1 · succeeded#2 · failed");
});

pageTest("a thousand tokens are a short list", async (tab) => {
  const { inbox, run, list } = debugging(tab);
  const ProcessorConfig = { Mode: "DISTRIBUTED", ExecutionType: "STANDARD" };
  const ItemProcessor = { ProcessorConfig, ...flow({ Ask: callback() }) };
  await run(flow({ Each: { Type: "Map", ItemProcessor } }), Array(1000).fill(0));
  await shows(inbox, "1,000 waiting");
  assert.ok((await list("Waiting").getByRole("option").count()) < 100);
  await list("Waiting").press("End");
  await shows(inbox.locator(".task"), "Ask [999]");
  await tab.click("Send success");
  await shows(inbox, "999 waiting");
});
