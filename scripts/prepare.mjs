// npm runs this to pack Callboard, and to install it from a git URL or a path.
// It also runs it after installing this folder's own packages, when nothing needs building.
import { realpathSync } from "node:fs";
import { npm, ROOT } from "./npm.mjs";

const {
  npm_command: command = "",
  npm_config_local_prefix: project = ROOT,
  npm_config_global: global,
} = process.env;
const isOwnInstall =
  !["pack", "publish", "link"].includes(command) &&
  global !== "true" &&
  realpathSync(project) === realpathSync(ROOT);

if (!isOwnInstall) {
  // The build runs its own `npm install` in this folder, which must not inherit these from the outer install.
  for (const setting of ["global", "location", "dry_run"]) delete process.env[`npm_config_${setting}`];
  npm(["run", "build"]);
}
