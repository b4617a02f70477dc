import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { copy } from "../engine/edits/clipboard.ts";
import { exportProject } from "../formats/export.ts";
import { flowOf } from "../formats/retell/files.testing.ts";
import { contextFrom } from "../formats/samples.testing.ts";
import { secretsNeeded } from "../runtime/secrets/needed.ts";
import { SecretFile } from "../runtime/secrets/secret-file.ts";

function flowSending(header) {
  const tools = [
    { tool_id: "t", type: "custom", name: "t", url: "https://a.example/", headers: { "X-Key": header } },
  ];
  return contextFrom(JSON.stringify(flowOf([{ id: "use", type: "function", tool_id: "t" }], { tools })));
}

test.each(["shop-key", "shop.eu", "clé", "कुंजी"])("every part agrees that %s names a secret", async (name) => {
  const ctx = await flowSending(`{{ vars.${name} }}`);
  expect(ctx.project.secrets.map((secret) => secret.name)).toEqual([name]);
  expect([...secretsNeeded(ctx).keys()]).toEqual([name]);
  expect((await exportProject(ctx, "retell")).secrets).toEqual([name]);

  const folder = mkdtempSync(join(tmpdir(), "callboard-secrets-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = new SecretFile({ CALLBOARD_CONFIG_DIR: folder });
  file.update(name, { value: "made-up" });
  expect([...file.all().keys()]).toEqual([name]);
});

test("copied steps bring only the secrets that they name in full", async () => {
  const { project, catalog } = await flowSending("{{vars.key_2}}");
  const secrets = [{ name: "key" }, { name: "key_2" }];
  const copied = copy({ project: { ...project, secrets }, catalog }, ["use"]);
  expect(copied.secrets).toEqual([{ name: "key_2" }]);
});
