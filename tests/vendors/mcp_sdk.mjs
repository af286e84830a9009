// Drives `dacli mcp serve` with the official TypeScript SDK: node mcp_sdk.mjs VENDORS SCENARIO
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { setTimeout as pause } from "node:timers/promises";

const [vendors, scenario] = process.argv.slice(2);
const require = createRequire(`${vendors}/`);
const { Client, SUPPORTED_PROTOCOL_VERSIONS } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const NEWEST = "2026-07-28";
const dacli = (...words) => execFileSync("dacli", words, { encoding: "utf8" });

async function connect(options = { versionNegotiation: { mode: "auto" } }) {
  const client = new Client({ name: "test", version: "1" }, options);
  // The SDK reports here whatever on stdout is not a message that it expects.
  client.onerror = (error) => {
    console.error(error);
    process.exitCode = 1;
  };
  await client.connect(
    new StdioClientTransport({ command: "dacli", args: ["mcp", "serve"], env: process.env }),
  );
  return client;
}

async function until(condition) {
  while (!condition()) await pause(20);
}

async function revisions() {
  const pinned = { versionNegotiation: { mode: { pin: NEWEST } } };
  const cases = [
    [NEWEST, pinned],
    ...SUPPORTED_PROTOCOL_VERSIONS.map((one) => [one, { supportedProtocolVersions: [one] }]),
  ];
  assert.equal(cases.length, 6);
  for (const [revision, options] of cases) {
    const client = await connect(options);
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    assert.equal(client.getServerVersion().name, "dacli");
    assert.match(client.getInstructions(), /^These tools reach a dacli workspace/);
    const { tools } = await client.listTools();
    assert.equal(tools.length, 20);
    // The SDK holds each result against its tool's schema.
    assert.equal(tools.filter((tool) => tool.outputSchema).length, revision >= "2025-06-18" ? 19 : 0);

    const { content, structuredContent } = await client.callTool({ name: "whoami" });
    assert.equal(content[0].text, dacli("whoami"));
    assert.deepEqual(
      structuredContent?.result,
      revision >= "2025-06-18" ? JSON.parse(dacli("whoami", "--json")) : undefined,
    );
    await client.close();
  }
}

async function everyTool() {
  const client = await connect();
  const { tools } = await client.listTools();
  const uncalled = new Set(tools.map((tool) => tool.name));
  const hinted = (hint) => tools.filter((tool) => tool.annotations[hint]).map((tool) => tool.name);
  let text;

  async function call(name, given = {}) {
    const answer = await client.callTool({ name, arguments: given });
    text = answer.content[0].text;
    assert(!answer.isError && !answer.structuredContent.refused, text);
    uncalled.delete(name);
    return answer.structuredContent.result;
  }

  assert.equal(client.getNegotiatedProtocolVersion(), NEWEST);
  assert.equal(hinted("readOnlyHint").join(), "whoami,status,search,list_tasks,queue_next,logs");
  assert.equal(hinted("destructiveHint").join(), "run_shortcut,spawn,cli");

  assert.match(JSON.stringify(tools), /"As o,m,p\. Optimistic/);

  await call("whoami", { schema_version: 1 });
  await call("add_task", { title: "Never filed", dry_run: true });
  const { id } = await call("add_task", {
    project: "core", title: "Größe der Seiten", priority: "must", estimate: "1,2,3",
    accept: ["One, two", "--three"], so_that: "pages fit", depends_on: ["1"],
  });
  assert.deepEqual((await call("list_tasks")).map((task) => task.seq), [1, 2]);
  assert.equal(text, dacli("task", "list", "--json"));
  await call("claim_task", { ref: id });
  await call("add_note", { kind: "finding", title: "Pages overflow", body: "a\nb", about: id });
  await call("search", { words: "overflow" });
  assert.match(text, /Pages overflow/);
  await call("get_context", { ref: id, budget: "4000" });
  assert.equal(text, dacli("context", id, "--budget", "4000"));
  assert.match(text, /- \[ \] One, two\n- \[ \] --three/);

  await call("ask", { question: "Which size?", about: id });
  const [question] = await call("cli", { argv: ["threads"], json: true });
  await call("answer", { question_id: question.id, answer: "A4" });
  const early = await client.callTool({ name: "finish_task", arguments: { ref: id } });
  assert.match(early.structuredContent.refused.reason, /criteria open/);
  await call("check_task", { ref: id, all: true });
  await call("finish_task", { ref: id });
  await call("queue_advance", { queue: "release" });
  await call("queue_next", { queue: "release" });
  assert.match(text, /Publish/);
  await call("run_shortcut", { name: "say", params: { what: "it's" } });
  assert.equal(text, "it's\n");

  const run = await call("spawn", { task: "1", runtime: "counter" });
  await call("wait", { runs: [run.id] });
  let transcript = "";
  let pages = 0;
  for (let page = { next_cursor: 0 }; !page.eof; pages++) {
    page = await call("logs", { run: run.id, cursor: page.next_cursor });
    transcript += page.transcript;
  }
  assert.deepEqual([transcript, pages], [dacli("logs", run.id), 2]);

  await call("block_task", { ref: "1", why: "No time" });
  assert.deepEqual((await call("list_tasks")).map((task) => task.status).sort(), ["blocked", "done"]);
  await call("status");
  assert.equal(text, dacli("status"));
  assert.deepEqual([...uncalled], []);
  await client.close();
}

async function cancellation() {
  const client = await connect();
  const isLocked = () => spawnSync("flock", ["--nonblock", "lock", "true"]).status !== 0;
  const abort = new AbortController();
  const command = "flock lock sh -c 'echo holding >&2; sleep 600'";
  let progress;

  const long = client.callTool(
    { name: "cli", arguments: { argv: ["run", "--cmd", command] } },
    { signal: abort.signal, onprogress: ({ message }) => (progress = message) },
  );
  await until(() => progress);
  assert.equal(progress, "holding");
  assert.equal((await client.callTool({ name: "status" })).isError, false);
  assert(isLocked());
  abort.abort();
  await assert.rejects(long);
  await until(() => !isLocked());
  await client.close();
}

await { revisions, everyTool, cancellation }[scenario]();
