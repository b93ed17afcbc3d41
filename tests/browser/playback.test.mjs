import assert from "node:assert/strict";
import { callback, debugging, flow, pass, task } from "./debugging.mjs";
import { pageTest, shows } from "./harness.mjs";

const ENDLESS = flow({
  Again: pass(),
  Check: { Type: "Choice", Choices: [{ Variable: "$.stop", IsPresent: true, Next: "Done" }], Default: "Again" },
  Done: { Type: "Succeed" },
});

pageTest("a breakpoint holds before the state's work; steps go both ways", async (tab) => {
  const { page } = tab;
  const { state, atEvent, data, painted } = debugging(tab);
  await state("Check credit").click({ position: { x: 60, y: 12 } });
  await page.keyboard.press("F9");
  await tab.click("Run");
  await shows(data, "Check credit");
  await atEvent("TaskStateEntered");
  assert.ok(await data.getByLabel("Breakpoint").isChecked());
  await tab.click("Step forward");
  await atEvent("TaskSubmitted");
  await tab.click("Step back");
  await page.keyboard.press("F7");
  await atEvent("TaskStateExited");
  await tab.click("Resume");
  await atEvent("TaskStateEntered");
  await tab.click("Resume");
  await painted("Check credit", "waiting");
});

pageTest("a paused run takes an answer and waits to be stepped, at any speed", async (tab) => {
  const { atEvent, token } = debugging(tab);
  await tab.page.getByLabel("Speed").selectOption("Instant");
  await tab.click("Run");
  await token();
  await tab.click("Pause");
  await tab.click("Send success");
  await atEvent("TaskSucceeded");
  await tab.click("Step forward");
  await atEvent("TaskStateExited");
  await tab.page.getByLabel("Speed").selectOption("Slow");
  await tab.click("Resume");
  await tab.expectStatus("SUCCEEDED");
});

pageTest("a paused run is where it was after a reload, and still paused", async (tab) => {
  const { atEvent, token } = debugging(tab);
  await tab.click("Run");
  await token();
  await tab.click("Pause");
  await tab.click("Send success");
  await tab.click("Step forward");
  await atEvent("TaskStateExited");
  await tab.reload();
  await tab.button("Resume").waitFor();
  await atEvent("TaskStateExited");
  await tab.expectStatus("RUNNING");
  await tab.click("Resume");
  await tab.expectStatus("SUCCEEDED");
  await tab.reload();
  await tab.expectStatus("SUCCEEDED");
});

pageTest("the past has its graph and inbox, and another answer there forks", async (tab) => {
  const { inbox, scrubber, token, painted, runs, list, state } = debugging(tab);
  await tab.click("Run");
  const original = await token();
  const waitingMoment = await scrubber.inputValue();
  await tab.click("Send success");
  await tab.expectStatus("SUCCEEDED");
  await scrubber.fill(waitingMoment);
  await tab.expectStatus("RUNNING");
  await painted("Check credit", "waiting");
  assert.notEqual(await state("Approve").getAttribute("data-status"), "succeeded");
  await shows(list("History"), "ExecutionSucceeded");
  assert.equal(await token(), original);
  await inbox.getByLabel("Output").fill('{"score": 1}');
  await tab.click("Send success");
  await shows(inbox.locator(".comparison"), 'Only here: DeclineOnly in #1: Approvedecision: "declined" was "approved"');
  await shows(runs, "#1 · succeeded#2 from #1 · succeeded");
});

pageTest("a stopped execution is redriven from where it was", async (tab) => {
  const { token, list } = debugging(tab);
  await tab.click("Run");
  const first = await token();
  await tab.click("Stop");
  await tab.expectStatus("ABORTED");
  await tab.click("Redrive");
  assert.notEqual(await token(), first);
  await tab.click("Send success");
  await tab.expectStatus("SUCCEEDED");
  await shows(list("History"), "ExecutionRedriven");
});

pageTest("the clock moves by an amount or to a deadline, and the Gantt view shows waits and retries", async (tab) => {
  const { page } = tab;
  const { run, clock, list, state, token } = debugging(tab);
  const ask = callback({ Retry: [{ ErrorEquals: ["Busy"], IntervalSeconds: 600 }] });
  const branches = [flow({ Ask: ask }), flow({ Work: task() }), flow({ Nap: { Type: "Wait", Seconds: 7200 } })];
  await run(flow({ All: { Type: "Parallel", Branches: branches } }));
  await token();
  await tab.button("Send failure").first().click();
  await shows(state("Ask"), "retry 1 in 10 min");
  await page.getByLabel("Amount of time").fill("1.5");
  await page.getByLabel("Unit of time").selectOption("min");
  await tab.click("Advance");
  await shows(state("Ask"), "retry 1 in 8 min 30 s");
  await tab.click("Next deadline");
  await shows(clock, "+10 min");
  await shows(list("Gantt"), "Askretry 1");
  await shows(list("Gantt").getByRole("option"), "NapIn progress10 min");
  assert.equal(await list("Gantt").locator(".delay").count(), 2);
});

pageTest("in real time a Wait is not skipped", async (tab) => {
  const { run, inbox, clock } = debugging(tab);
  await tab.click("Real time");
  await run(flow({ Nap: { Type: "Wait", Seconds: 3600 } }));
  await shows(inbox, "Nap goes on in 59 min");
  await tab.click("Real time");
  await tab.expectStatus("SUCCEEDED");
  await shows(clock, "+1 h");
});

pageTest("25,000 events are a short list, which can be sought", async (tab) => {
  const { run, list, atEvent, scrubber } = debugging(tab);
  await run(ENDLESS);
  await tab.expectStatus("FAILED");
  await shows(tab.page.getByRole("meter", { name: "Events" }), "25,000 of 25,000");
  assert.ok((await list("History").getByRole("option").count()) < 100);
  await scrubber.fill("12000");
  await tab.expectStatus("RUNNING");
  await list("History").press("Home");
  await atEvent("ExecutionStarted");
});

pageTest("an endless Express run can be stopped, and stays so", async (tab) => {
  const { page } = tab;
  const { run } = debugging(tab);
  await page.getByLabel("Machine type").selectOption("Express");
  await page.getByLabel("Speed").selectOption("Instant");
  await run(ENDLESS);
  await page.keyboard.press("F8");
  await tab.click("Stop");
  await tab.expectStatus("ABORTED");
  const events = await page.locator(".history .track-head").textContent();
  await tab.reload();
  await tab.expectStatus("ABORTED");
  await shows(page.locator(".history .track-head"), events);
});
