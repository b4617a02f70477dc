// Resumes the saved call in a file, says nothing, and prints the call's log.
import { readFileSync } from "node:fs";
import { orThrow } from "../index.ts";
import { runtimeFor } from "../calls.testing.ts";

const [project = "", saved = ""] = process.argv.slice(2);
const runtime = await runtimeFor(project);
const call = orThrow(runtime.resumeCall(readFileSync(saved, "utf8"), { voice: { say() {} } }));
console.log(JSON.stringify(await call.ended));
