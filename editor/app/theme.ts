import { useView } from "../state/view.ts";

/** Syncs `data-theme` and `appearance` with the chosen theme and the system preference. */
export function followTheme(): void {
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const apply = (): void => {
    const { theme } = useView.getState();
    const system = systemDark.matches ? "dark" : "light";
    const appearance = theme === "system" ? system : theme;
    document.documentElement.dataset.theme = appearance;
    useView.setState({ appearance });
  };
  systemDark.addEventListener("change", apply);
  useView.subscribe((view, before) => view.theme !== before.theme && apply());
  apply();
}
