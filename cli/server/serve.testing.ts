// Runs a server as a child process, for tests that kill it or limit its resources. Arguments: EDITOR_FOLDER FILE [PORT].
import { startServer } from "./server.ts";

const [editor = "", path = "", port = "0"] = process.argv.slice(2);
const server = await startServer({ editor, file: { path, native: true }, ports: [Number(port)] });
console.log(server.ok ? server.value.url : server.message);
