import { TriangleAlert } from "lucide-react";
import { Component, Suspense, type ReactNode } from "react";
import { runCommand } from "../commands/registry.ts";
import { Button } from "./Button.tsx";
import { EmptyState } from "./EmptyState.tsx";
import { Progress } from "./Progress.tsx";

interface PanelBoundaryProps {
  /** Capitalised, as in "The canvas". */
  name: string;
  /** A failed panel retries automatically when this changes. */
  resetKey?: unknown;
  /** For something that can be closed, such as a dialog. */
  onDismiss?: () => void;
  children: ReactNode;
}

export function PanelLoading(): ReactNode {
  return (
    <div className="panel-loading">
      <Progress label="Loading" />
    </div>
  );
}

/** An error and Suspense boundary for one panel. */
export class PanelBoundary extends Component<PanelBoundaryProps, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidUpdate(before: PanelBoundaryProps): void {
    if (this.state.failed && before.resetKey !== this.props.resetKey) this.retry();
  }

  private readonly retry = (): void => this.setState({ failed: false });

  override render(): ReactNode {
    if (!this.state.failed) return <Suspense fallback={<PanelLoading />}>{this.props.children}</Suspense>;
    const actions = (
      <>
        <Button onClick={this.retry}>Try again</Button>
        <Button onClick={() => runCommand("project.download")}>Download project</Button>
        {this.props.onDismiss && <Button onClick={this.props.onDismiss}>Close</Button>}
      </>
    );
    return (
      <div className="panel-failed" role="alert">
        <EmptyState icon={<TriangleAlert />} title={`${this.props.name} stopped working`} action={actions}>
          Your project is not harmed. If trying again does not help, undo your last change or reload the page.
        </EmptyState>
      </div>
    );
  }
}
