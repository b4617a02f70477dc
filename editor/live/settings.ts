import { create } from "zustand";
import type { ModelSettings } from "../../runtime/model/model.ts";
import { onProjectOpened } from "../state/document.ts";
import { readPreference, writePreference } from "../browser/preferences.ts";

/** Never persisted, and reset when another project opens. */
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

onProjectOpened(() => useLive.setState(ALL_OFF));

/** The configured model, whether or not it is switched on. */
export function modelOf({ baseUrl, model, embeddingModel }: LiveSettings): ModelSettings | undefined {
  if (baseUrl.trim() === "" || model.trim() === "") return undefined;
  return { baseUrl: baseUrl.trim(), model: model.trim(), embeddingModel: embeddingModel.trim() };
}

export function isLive({ modelOn, connectors }: Switches): boolean {
  return modelOn || connectors.length > 0;
}
