#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import manifest from "../package.json" with { type: "json" };
import { BUILT_IN_SERVICES } from "../runtime/built-in-connectors.ts";
import { printable, Unusable, type Outcome } from "./outcome.ts";

// Each command's code is imported lazily, to keep start-up short.

const wantsJson = process.argv.includes("--json");

function show({ status, json, text }: Outcome): void {
  if (wantsJson) console.log(JSON.stringify(json, null, 2));
  else if (text !== "") console.log(text);
  process.exitCode = status;
}

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError("A port is a number from 0 to 65535.");
  return Number(text);
}

const channel = (): Option =>
  new Option("--channel <channel>", "phone, or chat on a website")
    .choices(["phone", "chat"])
    .default("phone");
const direction = (): Option =>
  new Option("--direction <direction>", "who placed the call")
    .choices(["inbound", "outbound"])
    .default("inbound");

const program = new Command("callboard")
  .description("Draw, review and export the call flows of AI voice and chat agents.")
  .version(manifest.version)
  .exitOverride()
  .showHelpAfterError("Add --help to see how to use it.")
  .addHelpText(
    "after",
    `
FILE is a project (*.callboard.json) or a file from Retell, ElevenLabs, Vapi or Pipecat.
Exit status: 0 fine; 1 the flow has errors or a test failed; 2 the input or the call is unusable.`,
  );

function command(usage: string, description: string, ...examples: string[]): Command {
  return program
    .command(usage)
    .description(description)
    .option("--json", "print one JSON value and nothing else")
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  callboard ${example}`).join("\n")}`);
}

program
  .command("open [FILE]")
  .description("Serve the editor on this machine. Edits save to FILE if it is a project.")
  .option("--port <number>", "the port to listen on", port)
  .addHelpText("after", "\nExamples:\n  callboard open\n  callboard open line.callboard.json --port 4000")
  .action(async (file, options) => {
    process.exitCode = await (await import("./commands/open.ts")).openCommand(file, options);
  });

command(
  "check <FILE>",
  "List a flow's problems.",
  "check line.callboard.json",
  "check retell-agent.json --json",
).action(async (file) => show(await (await import("./commands/check.ts")).checkCommand(file)));

command(
  "eval <EXPR>",
  "Evaluate an expression.",
  `eval "tries + 1" --vars '{"tries": 2}'`,
  `eval 'llm: "Upset?" or false' --llm true`,
)
  .option("--vars <json>", "the variables, as a JSON object")
  .option("--llm <json>", "the model's answer to llm:")
  // An expression may begin with a minus sign.
  .allowUnknownOption()
  .action(async (source, options) => show((await import("./commands/eval.ts")).evalCommand(source, options)));

command(
  "import <FILE>",
  "Write another tool's flow as a project.",
  "import retell-agent.json -o line.callboard.json",
)
  .requiredOption("-o, --output <file>", "the project to write or replace")
  .option("--with <files...>", "files that FILE refers to, such as shared components")
  .action(async (file, options) =>
    show(await (await import("./commands/import.ts")).importCommand(file, options)),
  );

command(
  "export <FILE>",
  "Write a flow for a runtime, and say what is lost.",
  "export line.callboard.json --to retell -o agent.json",
)
  .addOption(
    new Option("--to <format>", "the format to write")
      .choices(["callboard", "xstate", "retell", "elevenlabs", "vapi", "pipecat", "mermaid"])
      .makeOptionMandatory(),
  )
  .requiredOption("-o, --output <file>", "the main file to write or replace; further agents go beside it")
  .option("--draft", "export despite errors and unsupported steps")
  .option("--test-numbers", "use the test destinations instead of the live ones")
  .action(async (file, options) =>
    show(await (await import("./commands/export.ts")).exportCommand(file, options)),
  );

command(
  "run <FILE>",
  "Play a call in the terminal, or replay a recording.",
  "run line.callboard.json",
  "run line.callboard.json --inputs call.json",
  "run line.callboard.json --model llama3.2 --base-url http://localhost:11434/v1 --connect http,knowledge",
)
  .option("--inputs <recording>", "replay a recording downloaded from the simulator")
  .option("--record <file>", "write this call as a recording")
  .addOption(channel())
  .addOption(direction())
  .option("--caller <number>", "the caller's phone number")
  .option("--vars <json>", "the call's inputs, as a JSON object")
  .option("--model <name>", "let this model hold the conversation; its API key is CALLBOARD_MODEL_KEY")
  .option("--base-url <url>", "the model's OpenAI-compatible endpoint")
  .option("--embedding-model <name>", "for knowledge bases that search by meaning")
  .option("--connect <services>", `run these tools for real: all, or some of ${BUILT_IN_SERVICES.join(", ")}`)
  .option("--persona <text>", "let the model play a caller like this")
  .option("--calls <number>", "how many calls that caller makes")
  .action(async (file, options) => show(await (await import("./commands/run.ts")).runCommand(file, options)));

const secrets = program
  .command("secrets")
  .description("Keep the values behind {{vars.name}}, and the hosts that each may go to.");
const secretsCommand = (usage: string, description: string): Command =>
  secrets.command(usage).description(description).option("--json", "print one JSON value and nothing else");
const secretActions = (): Promise<typeof import("./commands/secrets.ts")> => import("./commands/secrets.ts");

secretsCommand(
  "list [FILE]",
  "List the secrets on this machine, or those that a flow needs. Values are never shown.",
).action(async (file) => show(await (await secretActions()).listSecrets(file)));
secretsCommand("set <NAME>", "Read a value from standard input, and keep it.")
  .option("--host <hosts...>", "approve these hosts too")
  .action(async (name, { host }) => show(await (await secretActions()).setSecret(name, host)));
secretsCommand("approve <NAME> <HOSTS...>", "Let a secret go to these hosts.").action(async (name, approve) =>
  show((await secretActions()).changeSecret(name, { approve })),
);
secretsCommand("withdraw <NAME> <HOSTS...>", "Stop a secret going to these hosts.").action(
  async (name, withdraw) => show((await secretActions()).changeSecret(name, { withdraw })),
);
secretsCommand("remove <NAME>", "Forget a secret and its approvals.").action(async (name) =>
  show((await secretActions()).removeSecret(name)),
);

command(
  "tools <FILE>",
  "List what each agent is offered, given a recognised caller.",
  "tools line.callboard.json --channel chat",
)
  .addOption(channel())
  .addOption(direction())
  .option("--agent <name>", "just this agent")
  .action(async (file, options) =>
    show(await (await import("./commands/tools.ts")).toolsCommand(file, options)),
  );

command(
  "test <FILE>",
  "Run the saved test calls.",
  "test line.callboard.json",
  "test line.callboard.json --junit results.xml",
)
  .option("--junit <file>", "also write the results as JUnit XML")
  .action(async (file, options) =>
    show(await (await import("./commands/test.ts")).testCommand(file, options)),
  );

command(
  "explore <FILE>",
  "Try every exit, and report what can go wrong.",
  "explore retell-agent.json",
  "explore line.callboard.json --save line.callboard.json",
)
  .option("--save <file>", "write the project with calls that cover every exit as test calls")
  .option("--all", "list every finding and exit, however many are alike")
  .option("--examples", "with --json, give each finding a recording for callboard run --inputs")
  .action(async (file, options) =>
    show(await (await import("./commands/explore.ts")).exploreCommand(file, options)),
  );

command(
  "diff <OLD> <NEW>",
  "Say what changed, and which calls now go differently.",
  "diff old.callboard.json new.callboard.json",
).action(async (oldFile, newFile) =>
  show(await (await import("./commands/diff.ts")).diffCommand(oldFile, newFile)),
);

command(
  "report <FILE>",
  "Write a review page that opens with nothing installed.",
  "report line.callboard.json -o review.html",
)
  .requiredOption("-o, --output <file>", "the page to write or replace")
  .action(async (file, options) =>
    show(await (await import("./commands/report.ts")).reportCommand(file, options)),
  );

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  process.exit(error.code === "EPIPE" ? undefined : 2),
);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  const expected = error instanceof Unusable || error instanceof CommanderError;
  const cause = error instanceof Error ? error.message : String(error);
  const message = expected ? cause : `Callboard ran into a fault of its own: ${cause}`;
  // Commander has already printed its errors.
  if (!(error instanceof CommanderError)) console.error(printable(message));
  show({ status: 2, json: { error: { message } }, text: "" });
});
