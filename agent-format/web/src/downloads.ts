// Saving the trip as a file.
import { toFile } from "./checker.js";
import { element, fill, say } from "./dom.js";

export const MEDIA_TYPES: Record<string, string> = {
  ics: "text/calendar",
  html: "text/html",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  kml: "application/vnd.google-earth.kml+xml",
  kdl: "application/vnd.kdl",
};

function download(name: string, content: BlobPart, type: string, notices: string[]): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { download: name, href }).click();
  fill(
    "saved",
    notices.map((notice) => `${name}: ${notice}`),
  );
  say(`Saved ${name}.`);
}

export async function downloadAs(text: string, to: string): Promise<void> {
  const audience = element<HTMLInputElement>("to-share").checked ? "team" : undefined;
  // The traveller's own text is saved as it is, with its comments.
  if (to === "kdl" && !audience) {
    const isJson = text.trimStart().startsWith("{");
    return download(
      `trip.oitinerary.${isJson ? "json" : "kdl"}`,
      text,
      isJson ? "application/json" : MEDIA_TYPES.kdl,
      [],
    );
  }
  const { bytes, notices } = await toFile(text, to, { audience, now: Math.floor(Date.now() / 1000) });
  download(to === "kdl" ? "trip.oitinerary.kdl" : `trip.${to}`, bytes, MEDIA_TYPES[to], notices);
}
