import { flowToSvg } from "../../../engine/diagram/svg.ts";
import { currentContext } from "../../state/document.ts";
import { useView } from "../../state/view.ts";
import { download, fileStem } from "../../browser/download.ts";
import { toast } from "../../ui/toast.ts";
import { currentDiagram, useCanvas } from "../state.ts";

/** The largest canvas that all browsers support. */
const MOST = { side: 16_384, pixels: 64_000_000 } as const;
/** Below this scale, card text is illegible. */
const LEAST_SCALE = 0.5;

async function toPng(svg: string): Promise<Blob | null> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const { naturalWidth: width, naturalHeight: height } = image;
  const scale = Math.min(2, MOST.side / Math.max(width, height), Math.sqrt(MOST.pixels / (width * height)));
  if (scale < LEAST_SCALE) return null;
  const canvas = document.createElement("canvas");
  canvas.width = Math.floor(width * scale);
  canvas.height = Math.floor(height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

/** Downloads the whole flow, whatever part of it is in view. */
export async function savePicture(format: "png" | "svg"): Promise<void> {
  const ctx = currentContext();
  const { flow } = currentDiagram();
  const stem = fileStem(
    flow === ctx.project.flows[0] ? ctx.project.name : `${ctx.project.name} ${flow.name}`,
  );
  useCanvas.setState({ busy: "Drawing the picture" });
  try {
    const svg = flowToSvg(ctx, flow, useView.getState().paint ?? undefined);
    const png = format === "png" ? await toPng(svg).catch(() => null) : null;
    if (png) return download(`${stem}.png`, png);
    download(`${stem}.svg`, svg, "image/svg+xml");
    if (format === "png")
      toast("This flow is too large for a readable PNG, so it was saved as an SVG picture.");
  } finally {
    useCanvas.setState({ busy: null });
  }
}
