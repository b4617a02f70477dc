import { Tabs as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

interface TabsProps<T extends string> {
  label: string;
  value: T;
  tabs: readonly { value: T; label: ReactNode }[];
  onChange: (value: T) => void;
  /** The content of the chosen tab. */
  children: ReactNode;
}

export function Tabs<T extends string>({
  label,
  value,
  tabs,
  onChange,
  children,
}: TabsProps<T>): ReactElement {
  return (
    <Radix.Root className="fill-column" value={value} onValueChange={(chosen) => onChange(chosen as T)}>
      <Radix.List className="tab-list" aria-label={label}>
        {tabs.map((tab) => (
          <Radix.Trigger key={tab.value} value={tab.value}>
            {tab.label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content key={value} className="tab-panel fill-column" value={value}>
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}
