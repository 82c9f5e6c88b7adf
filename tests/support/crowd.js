// A class of real `cairn bot` processes, all at one address.

import { startBot } from "./commands.js";
import * as game from "./game.js";

export const BOTS = 80;
/** They come a few at a time, since all share this machine's cores. */
const AT_ONCE = 5;
/** The lowest priority, or the bots would starve the server and the pages. */
const NICENESS = 19;
/** To end a hang. With 30% less CPU than two cores, a round of 80 edits takes a minute. */
const PATIENCE_S = 180;

// A status lists 81 players, and asking for one often would starve the room that it describes.
export const until = (read, isDone) => game.until(read, isDone, 500, PATIENCE_S * 1000);
export const untilStatus = (page, isDone) => until(() => game.status(page), isDone);

/** Where a pupil stands, in rows of ten. */
export const seat = (number) => [3 * (number % 10) - 13, 50, -3 * Math.floor(number / 10)];

/** Lays a floor in the host's world, and fills it with pupils, whose bots get these `flags`. */
export async function seatClass(t, host, flags = []) {
  await game.fill(host, [-30, 49, -30], [30, 49, 30], game.GREY);
  const link = await game.link(host);
  const options = { niceness: NICENESS, patienceS: PATIENCE_S, flags };
  const bots = [];
  const arrive = async (number) => {
    const bot = startBot(t, link, `Pupil ${number}`, options);
    bots.push(bot);
    const [x, y, z] = seat(number);
    await bot.call("goTo", { position: [x + 0.5, y, z + 0.5] });
  };
  while (bots.length < BOTS) {
    const numbers = Array.from({ length: AT_ONCE }, (_, index) => bots.length + index);
    await Promise.all(numbers.map(arrive));
  }
  return { link, bots };
}
