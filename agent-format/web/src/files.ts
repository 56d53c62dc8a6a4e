// Files in and out, and the clipboard.

export function download(name: string, content: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { download: name, href }).click();
}

/** It must be called by a press itself, or the browser shows no chooser. */
export function chooseFiles(take: (files: File[]) => unknown, accept: string = ""): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept });
  input.onchange = () => take([...(input.files ?? [])]);
  input.click();
}

/** The same holds for this, so it takes a text that is still to come. */
export async function copy(text: string | Promise<string>): Promise<void> {
  const blob = Promise.resolve(text).then((it) => new Blob([it], { type: "text/plain" }));
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}
