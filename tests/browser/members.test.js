// Rooms with an owner: removal, roles, invitations, devices, viewers and the notice board.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import readQrCode from "jsqr";
import { DESKTOP } from "../support/browser.js";
import { keep, scratch } from "../support/commands.js";
import * as game from "../support/game.js";
import { screenshot } from "../support/pixels.js";
import { setUp } from "../support/set-up.js";

const { AIR, BLUE, RED, button, call, choose, status, until, untilStatus, untilText } = game;
const { untilTogether, untilVoxel } = game;
const LARGE = { viewport: DESKTOP };

async function enterAs(name, opening) {
  const page = await opening;
  await game.rename(page, name);
  return page;
}

const idOf = async (page) => (await call(page, "members")).find(({ mine }) => mine).id;
const untilRole = (page, wanted) => untilStatus(page, ({ role }) => role === wanted);
const untilWarned = (page, words) => untilText(page, "#warnings", words);
const row = (page, name) => page.locator("#members-list li", { hasText: name });
const shownLink = async (page) => {
  await page.waitForSelector("#share[open]");
  return page.inputValue("#share-link");
};

test("a griefer is put out and reverted, and everyone else carries on", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const owner = await enterAs("Ann", browser.open(server.url, LARGE));
  const [link, viewLink] = [await game.link(owner), await game.link(owner, { view: true })];
  await game.fill(owner, [0, 60, 0], [4, 64, 4], RED);
  await call(owner, "savePlace", "Castle");
  const data = join(await scratch(t), "island");
  const keeper = await keep(t, link, "--data", data);
  const sleeper = await enterAs("Sam", blind.open(link));
  const friend = await enterAs("Ben", blind.open(link));
  const griefer = await enterAs("Gus", blind.open(link, LARGE));
  await untilTogether([owner, sleeper, friend, griefer]);
  await game.untilSaved(sleeper);
  await keeper.untilSaved((await status(owner)).digest);
  const bookmark = sleeper.url();
  await Promise.all([sleeper.goto("about:blank"), keeper.kill()]);

  await game.fill(griefer, [0, 60, 0], [4, 64, 4], AIR);
  await call(griefer, "claim", [-5, 50, -5], [9, 70, 9]);
  await call(griefer, "deletePlace", "Castle");
  await untilTogether([owner, friend, griefer]);
  await choose(owner, "Members");
  await untilText(owner, "#members-list", /Ann\s*you\s+Owner.*Ben\s*here.*Sam\s*away.*Keeper/s);
  await button(row(owner, "Gus"), /Remove/).click();
  await owner.getByLabel("Revert their work").check();
  await screenshot(owner, "members");
  await owner.click("#remove-confirm");
  await untilText(owner, "#members-message", /Removed\..*125 voxels/);
  await untilWarned(griefer, /You have been removed/);
  await screenshot(griefer, "members-removed");
  await assert.rejects(game.set(griefer, [0, 70, 0], RED), /removed/);
  await untilVoxel(friend, [2, 62, 2], RED);
  await untilTogether([owner, friend]);
  assert.deepEqual(await call(friend, "claims"), []);
  assert.equal((await call(friend, "places"))[0].name, "Castle");
  assert.equal(await game.get(griefer, [2, 62, 2]), AIR);

  // The keeper slept through it, hears of it from a member, and tells one who was away.
  const restarted = await keep(t, "--data", data);
  await restarted.untilSaved((await status(owner)).digest);
  const newLink = await game.link(owner);
  await untilTogether([owner, friend]);
  await restarted.untilLogged(({ text }) => /has been closed/.test(text));
  await Promise.all([owner.close(), friend.close()]);
  await sleeper.goto(bookmark);
  await until(
    () => call(sleeper, "removedMembers"),
    ([removed]) => removed?.player.name === "Gus",
  );
  await game.set(sleeper, [9, 90, 9], BLUE);

  const stranger = await blind.open(link);
  await untilWarned(stranger, /link has been closed/);
  assert.equal((await status(stranger)).voxels, 0);
  await game.leaveBy(griefer, () => griefer.goto(viewLink));
  await untilWarned(griefer, /You have been removed/);
  await assert.rejects(game.set(griefer, [0, 70, 0], RED));
  await untilVoxel(await blind.open(newLink), [9, 90, 9], BLUE);
});

test("an invitation gives a role once, roles change, and the room is handed over", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const owner = await enterAs("Ann", browser.open(server.url, LARGE));
  owner.on("dialog", (question) => question.accept());
  await choose(owner, "Members");
  await owner.locator("summary", { hasText: "Invitations" }).click();
  await owner.getByLabel("Who the invitation is for").fill("<b>For Di</b>");
  await owner.getByLabel("The invitation's role").selectOption("admin");
  await owner.getByLabel("One use").check();
  await button(owner, "Invite").click();
  const once = await shownLink(owner);
  await owner.keyboard.press("Escape");
  await untilText(owner, "#invitations-list", /<b>For Di<\/b>\s+for admins · one use/);
  await screenshot(owner, "members-invitations");

  const admin = await enterAs("Di", blind.open(once));
  await untilRole(admin, "admin");
  await untilText(owner, "#members-list", /Di/);
  await untilWarned(await blind.open(once), /for one use, and has been used/);
  const builder = await enterAs("Ben", blind.open(await game.link(admin)));
  await untilTogether([owner, admin, builder]);
  await assert.rejects(call(builder, "removeMember", await idOf(admin)), /owner and admins/);
  await assert.rejects(call(admin, "removeMember", await idOf(owner)), /owner cannot be removed/);

  const claim = await call(builder, "claim", [0, 50, 0], [9, 70, 9]);
  await untilTogether([owner, admin, builder]);
  await call(admin, "releaseClaim", claim);
  await owner.getByLabel("Role: Ben").selectOption("viewer");
  await untilRole(builder, "viewer");
  await assert.rejects(game.set(builder, [0, 60, 0], RED), /viewer cannot/);
  await owner.getByLabel("Role: Ben").selectOption("builder");
  await untilRole(builder, "builder");
  await game.buildTogether([owner, admin, builder]);
  assert.deepEqual(await call(builder, "claims"), []);

  const dis = await game.link(admin);
  await button(owner, /Close link.*Di's link/).click();
  // A member who has not heard of it would still let a newcomer in.
  await until(
    () => call(owner, "invitations"),
    (all) => !all.some(({ by, open }) => open && by.name === "Di"),
  );
  await untilTogether([owner, admin, builder]);
  await untilWarned(await blind.open(dis), /link has been closed/);
  await owner.getByLabel("Role: Di").selectOption("owner");
  await Promise.all([untilRole(admin, "owner"), untilRole(owner, "admin")]);
  await game.buildTogether([owner, admin, builder]);
});

test("the owner reverts through a builder's claim", async (t) => {
  const { server, blind } = await setUp(t);
  const owner = await blind.open(server.url);
  const builder = await blind.open(await game.link(owner));
  await game.set(owner, [0, 60, 0], RED);
  await untilTogether([owner, builder]);
  await game.set(builder, [0, 60, 0], BLUE);
  await call(builder, "claim", [0, 50, 0], [9, 70, 9]);
  await untilTogether([owner, builder]);
  await untilStatus(owner, ({ historyMissing }) => historyMissing === 0);
  await call(owner, "revert", (await call(owner, "blame", 0, 60, 0)).built.player);
  await untilVoxel(builder, [0, 60, 0], RED);
  assert.equal((await call(owner, "claims")).length, 1);
});

test("a second device and a recovery file are the same player, until signed out", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const owner = await enterAs("Ann", browser.open(server.url, LARGE));
  owner.on("dialog", (question) => question.accept());
  await call(owner, "claim", [0, 50, 0], [9, 70, 9]);
  await button(owner, "Share").click();
  const [download] = await Promise.all([
    owner.waitForEvent("download"),
    owner.click("#share-recover"),
  ]);
  await owner.waitForSelector("#share-recovery", { state: "hidden" });
  await owner.keyboard.press("Escape");
  await choose(owner, "Members");
  await owner.getByText("Your devices").click();
  await button(owner, "Add a device").click();
  await shownLink(owner);
  const { data, width, height } = await screenshot(owner, "members-device");
  const phone = await blind.open(readQrCode(data, width, height).data);
  await untilTogether([owner, phone]);
  assert.deepEqual([(await status(phone)).role, await idOf(phone)], ["owner", await idOf(owner)]);
  await untilStatus(phone, ({ player }) => player.name === "Ann 2");
  await game.set(phone, [1, 60, 1], RED);

  // A member is asked before a link makes them someone else. Playwright says no.
  const friend = await blind.open(await game.link(owner));
  const [id, recovery] = [await idOf(friend), await call(owner, "recoveryLink")];
  await game.untilSaved(friend);
  await friend.goto(recovery);
  await untilStatus(friend, ({ synced, peers }) => synced && peers.length > 0);
  assert.equal(await idOf(friend), id);
  await friend.close();

  const fresh = await browser.open(server.url);
  await game.untilUncovered(fresh);
  await fresh.keyboard.press("KeyM");
  await fresh.waitForSelector("#menu[open]");
  const file = { name: "recovery.txt", mimeType: "text/plain" };
  const buffer = await readFile(await download.path());
  await game.leaveBy(fresh, () => fresh.setInputFiles("input[type=file]", { ...file, buffer }));
  await untilVoxel(fresh, [1, 60, 1], RED);
  await untilRole(fresh, "owner");

  await owner.keyboard.press("Escape");
  await untilText(owner, "#device-count", /3 devices/);
  await button(owner, "Sign out the others").click();
  for (const page of [phone, fresh]) await untilWarned(page, /signed out/);
  await phone.goto(await call(owner, "deviceLink"));
  await untilRole(phone, "owner");
  await game.buildTogether([owner, phone]);
});

test("the address holds no secret, and opens the room only where it is stored", async (t) => {
  const { server, blind } = await setUp(t);
  const owner = await blind.open(server.url);
  await game.set(owner, [0, 60, 0], RED);
  const machine = await blind.machine();
  const friend = await machine.open(await game.link(owner));
  await untilTogether([owner, friend]);
  for (const page of [owner, friend]) assert.match(page.url(), /\/\?world=[0-9a-f]{32}$/);
  await friend.reload();
  await game.buildTogether([owner, friend, await machine.open(friend.url())]);

  const stranger = await (await blind.machine(LARGE)).visit(friend.url());
  await untilText(stranger, "#problem", /ask .* for the link from Share/);
  await screenshot(stranger, "members-bookmark");
});

test("a viewer gets no chat, board or address until the owner allows it", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const owner = await enterAs("Ann", browser.open(server.url, LARGE));
  await call(owner, "say", "For members");
  await call(owner, "setBoard", "No lava.");
  await game.set(owner, [0, 60, 0], RED);
  const machine = await blind.machine();
  await machine.context.addInitScript(() => {
    window.calls = 0;
    window.RTCPeerConnection = new Proxy(RTCPeerConnection, {
      construct(target, args) {
        window.calls++;
        return new target(...args);
      },
    });
  });
  const viewer = await machine.open(await game.link(owner, { view: true }));
  // Its digest differs, since that covers the chat.
  await untilStatus(viewer, (now) => now.synced && now.voxels === 1 && now.peers.length > 0);
  assert.equal((await status(viewer)).peers[0].via, "relay");
  await untilText(owner, "#players", /viewer/);
  const seen = async () => [await call(viewer, "chat"), await call(viewer, "board")];
  assert.deepEqual([...(await seen()), await viewer.evaluate(() => window.calls)], [[], "", 0]);
  await assert.rejects(call(viewer, "say", "Hello"), /view link/);

  await choose(owner, "Members");
  await owner.getByText("What viewers may do").click();
  // Not `check`, which fails if an answer from before the click clears the tick for a moment.
  await owner.getByLabel("Write in the chat").click();
  await until(seen, ([chat, board]) => chat[0]?.text === "For members" && board === "No lava.");
  await call(viewer, "say", "Hello");
  await until(
    () => call(owner, "chat"),
    (chat) => chat[1]?.text === "Hello",
  );
  await assert.rejects(game.set(viewer, [0, 61, 0], RED), /view link/);
  await owner.getByLabel("Connect directly").click();
  await untilTogether([owner, viewer], "webrtc");
  assert.ok((await viewer.evaluate(() => window.calls)) > 0);
});

test("with no relay, a viewer is told why, and gets the world from a keeper", async (t) => {
  const { server, blind } = await setUp(t, { flags: ["--no-relay"] });
  const owner = await blind.open(server.url);
  await game.set(owner, [0, 60, 0], RED);
  const viewer = await blind.open(await game.link(owner, { view: true }));
  await untilWarned(viewer, /only through a relay or a keeper/);
  await keep(t, await game.link(owner), "--data", join(await scratch(t), "island"));
  await untilVoxel(viewer, [0, 60, 0], RED);
  await untilTogether([owner, viewer], "indirect");
});

test("two type on the notice board at once, and apart, and a vandal is undone", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const ann = await browser.open(server.url, LARGE);
  const ben = await browser.open(await game.link(ann), { viewport: { width: 360, height: 640 } });
  await call(ann, "setBoard", "Rules\nPlans");
  const untilSays = (page, text) =>
    until(
      () => page.inputValue("#board-text"),
      (found) => found === text,
    );
  async function type(page, key, text) {
    await page.locator("#board-text").press(key);
    await page.locator("#board-text").pressSequentially(text);
  }
  for (const page of [ann, ben]) {
    await choose(page, "Board");
    await untilSays(page, "Rules\nPlans");
  }
  await Promise.all([type(ann, "Control+Home", "Our "), type(ben, "Control+End", ": a mill 🌾")]);
  for (const page of [ann, ben]) await untilSays(page, "Our Rules\nPlans: a mill 🌾");
  await screenshot(ben, "members-board");

  const bookmark = ben.url();
  await game.untilSaved(ben);
  await ben.goto("about:blank");
  await call(ann, "setBoard", "Our Rules: no lava\nPlans: a mill 🌾");
  await game.untilSaved(ann);
  await ann.goto("about:blank");
  await ben.goto(bookmark);
  await call(ben, "setBoard", "Our Rules\nPlans: a mill 🌾, a pond");
  await ann.goto(server.url);
  await choose(ann, "Board");
  await untilSays(ann, "Our Rules: no lava\nPlans: a mill 🌾, a pond");

  const vandal = await blind.open(await game.link(ann));
  await until(
    () => call(vandal, "board"),
    (text) => /lava.*pond/s.test(text),
  );
  await call(vandal, "setBoard", "GUS WAS HERE");
  await untilSays(ann, "GUS WAS HERE");
  await button(ann, "Undo the last writer").click();
  await untilSays(ann, "Our Rules: no lava\nPlans: a mill 🌾, a pond");
});

test("edits that come by a friend who had not heard of a removal are offered for revert", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const owner = await browser.open(server.url, LARGE);
  const link = await game.link(owner);
  const [friend, griefer] = [await blind.open(link), await enterAs("Gus", blind.open(link))];
  await game.buildTogether([owner, friend, griefer]);
  const [id, bookmark] = [await idOf(griefer), friend.url()];
  const leave = async (page) => (await game.untilSaved(page)) && page.goto("about:blank");
  await Promise.all([friend, griefer].map(leave));
  await call(owner, "removeMember", id);
  await leave(owner);

  await Promise.all([friend.goto(bookmark), griefer.goto(bookmark)]);
  await game.set(griefer, [5, 60, 5], RED);
  await untilVoxel(friend, [5, 60, 5], RED);
  await owner.goto(server.url);
  await untilText(owner, "#late", /Gus got in 1 edit/);
  await untilWarned(griefer, /You have been removed/);
  await button(owner, /Revert all/).click();
  await untilVoxel(friend, [5, 60, 5], AIR);
});

test("a room of the first release is open, until a move gives it an owner", async (t) => {
  const { server, browser, blind } = await setUp(t);
  const old = await readFile(new URL("../fixtures/v1/keeper/link", import.meta.url), "utf8");
  const link = old.trim().replace(/^[^?]*/, server.lanUrl);
  const ann = await enterAs("Ann", browser.open(link, LARGE));
  ann.once("dialog", (question) => question.accept());
  await button(ann, "Start afresh").click();
  const ben = await blind.open(link);
  const [{ voxels }] = await game.buildTogether([ann, ben]);
  assert.equal(await game.link(ann), link);
  await assert.rejects(call(ann, "removeMember", await idOf(ben)), /no owner/);

  await choose(ann, "Share");
  await ann.click("#move summary");
  await game.leaveBy(ann, () => button(ann, "Move this world").click());
  assert.equal((await untilRole(ann, "owner")).voxels, voxels);
  await untilText(ben, "#left", /Ask Ann for the new link/);
});
