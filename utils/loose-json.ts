import { isJsonObject, valueAt, withValueAt, type Json, type JsonObject } from "./json.ts";

// Real files rarely match their vendor's types, so a value of the wrong shape reads as an absent one.

export function textOf(value: Json | undefined): string {
  return typeof value === "string" ? value : typeof value === "number" ? String(value) : "";
}

export function numberOf(value: Json | undefined): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

export function objectOf(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function listOf(value: Json | undefined): readonly Json[] {
  return Array.isArray(value) ? (value as Json[]) : [];
}

export function objectsOf(value: Json | undefined): JsonObject[] {
  return listOf(value).filter(isJsonObject);
}

/** The value at a dotted path. */
export function at(value: Json | undefined, path: string): Json | undefined {
  return valueAt(value, path.split(".")) as Json | undefined;
}

/** A copy of an object without the values at these dotted paths. */
export function without(object: JsonObject, ...paths: string[]): JsonObject {
  return paths.reduce((rest, path) => withValueAt(rest, path.split("."), undefined), object);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}
