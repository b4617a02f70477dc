import { create } from "zustand";

export interface ToastOptions {
  tone?: "info" | "success" | "warning" | "danger";
  action?: { label: string; run: () => void };
}

export interface Toast extends ToastOptions {
  message: string;
}

export const useToasts = create<readonly Toast[]>(() => []);

export function dismissToast(gone: Toast): void {
  useToasts.setState((toasts) => toasts.filter((each) => each !== gone), true);
}

/** Earlier success toasts would only cover a new dialog. */
export function dismissSuccesses(): void {
  useToasts.setState((toasts) => toasts.filter(({ tone }) => tone !== "success"), true);
}

/** Shows a toast. A `danger` toast stays until it is dismissed. */
export function toast(message: string, options: ToastOptions = {}): void {
  const shown = { message, ...options };
  useToasts.setState(
    (toasts) => [...toasts.filter((each) => each.message !== message).slice(-2), shown],
    true,
  );
  if (options.tone !== "danger") setTimeout(() => dismissToast(shown), options.action ? 9000 : 5000);
}
