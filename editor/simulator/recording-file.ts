import { readJson } from "../../engine/document/read-json.ts";
import { createRecording, loadRecording } from "../../engine/run/recording.ts";
import { textOfFile } from "../projects/import-file.ts";
import { currentCall, playRecording } from "../run/store.ts";
import { download, fileStem } from "../browser/download.ts";
import { toast } from "../ui/toast.ts";

export function downloadRecording(): void {
  const call = currentCall();
  if (!call) return;
  const text = JSON.stringify(createRecording(call.setup, call.inputs), null, 2);
  download(`${fileStem(call.program.ctx.project.name)}.recording.json`, `${text}\n`);
}

export async function openRecording(file: File): Promise<void> {
  const text = await textOfFile(file);
  const json = text.ok ? readJson(text.value) : text;
  const recording = json.ok ? loadRecording(json.value) : json;
  if (recording.ok) playRecording(recording.value);
  else toast(`${file.name} was not opened. ${recording.message}`, { tone: "danger" });
}
