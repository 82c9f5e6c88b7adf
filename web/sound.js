// Fetches the sounds when the first is to be heard. With the volume at 0, none ever is.

/**
 * @param {string} deed
 * @param {string} material
 * @param {number} volumePercent
 */
export function play(deed, material, volumePercent) {
  // Browsers allow no sound before the first click or key.
  if (volumePercent === 0 || navigator.userActivation?.hasBeenActive === false) return;
  import("./synth.js").then(
    (synth) => synth.play(deed, material, volumePercent),
    // A game that is silent can still be played.
    () => {},
  );
}
