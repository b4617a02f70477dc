import { create } from "zustand";
import type { ModelSettings } from "../../runtime/model/model.ts";
import { useDocument } from "../state/document.ts";
import { readPreference, writePreference } from "../browser/preferences.ts";

/** What is turned on. It is never stored, and opening another project turns it all off. */
export interface Switches {
  modelOn: boolean;
  playsCaller: boolean;
  connectors: readonly string[];
}

export interface LiveSettings extends Switches {
  baseUrl: string;
  model: string;
  embeddingModel: string;
  persona: string;
}

export const ALL_OFF: Switches = { modelOn: false, playsCaller: false, connectors: [] };

const REMEMBERED = ["baseUrl", "model", "embeddingModel", "persona"] as const;

export const useLive = create<LiveSettings>(() => ({
  ...ALL_OFF,
  ...(Object.fromEntries(REMEMBERED.map((key) => [key, readPreference(`live.${key}`) ?? ""])) as Omit<
    LiveSettings,
    keyof Switches
  >),
}));

useLive.subscribe((settings) => REMEMBERED.forEach((key) => writePreference(`live.${key}`, settings[key])));

useDocument.subscribe(({ opened }, before) => {
  if (opened !== before.opened) useLive.setState(ALL_OFF);
});

/** The model that has been set up, whether or not it holds the conversation. */
export function modelOf({ baseUrl, model, embeddingModel }: LiveSettings): ModelSettings | undefined {
  if (baseUrl.trim() === "" || model.trim() === "") return undefined;
  return { baseUrl: baseUrl.trim(), model: model.trim(), embeddingModel: embeddingModel.trim() };
}

export function isLive({ modelOn, connectors }: Switches): boolean {
  return modelOn || connectors.length > 0;
}
