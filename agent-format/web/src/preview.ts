// The trip's own page, in a frame that adds nothing to the browser's history, so that Back still leaves the page.
import { element } from "./dom.js";

let shown = "";

export function preview(page: string): void {
  if (page === shown) return;
  shown = page;
  const old = element<HTMLIFrameElement>("preview");
  const top = old.contentWindow?.scrollY ?? 0;
  URL.revokeObjectURL(old.src);
  // A frame's first address is no step in the history, and a later one would be.
  const frame = old.cloneNode() as HTMLIFrameElement;
  frame.src = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  frame.addEventListener("load", () => {
    frame.contentWindow?.scrollTo({ top, behavior: "instant" });
    for (const link of frame.contentDocument?.links ?? []) {
      // No other site may load in the frame, so a link to a map opens a tab.
      if (link.protocol.startsWith("http")) link.target = "_blank";
      if (link.protocol !== "blob:") continue;
      link.addEventListener("click", (event) => {
        event.preventDefault();
        frame.contentWindow?.location.replace(link.href);
      });
    }
  });
  old.replaceWith(frame);
}
