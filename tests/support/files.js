// Files into and out of a page, as a player gets them there.

import { readFile } from "node:fs/promises";
import * as game from "./game.js";

/** What a download holds, in the form that a file chooser takes. */
export const downloaded = async (file) => ({
  name: file.suggestedFilename(),
  buffer: await readFile(await file.path()),
  mimeType: "",
});

/** Opens the menu, and clicks a button that makes a file. */
export async function download(page, label) {
  await game.choose(page, "Menu");
  const clicked = () => game.button(page, label).click();
  return downloaded((await Promise.all([page.waitForEvent("download"), clicked()]))[0]);
}

/** Drops files together. */
export function drop(page, ...files) {
  return page.evaluate(
    (all) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of all) {
        const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], name));
      }
      document.body.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
      );
    },
    files.map(({ name, buffer }) => [name, buffer.toString("base64")]),
  );
}
