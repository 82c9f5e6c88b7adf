// The page's scripting API, `window.cairn`.

/** 0 for air, or `0xKKRRGGBB`: a kind (1 matte, 2 glass, 3 glowing) and a colour. */
export type Voxel = number;

/** A voxel, a matte one as `"#rrggbb"`, or a block's name, such as `"oak_stairs[facing=east]"`. */
export type GivenVoxel = Voxel | string;

/** Y is up. Each coordinate is within ±1,048,576, and whole unless it is a player's position. */
export type Point = [x: number, y: number, z: number];

/**
 * What a tool writes: a voxel, a mix such as `"70%stone,30%cobblestone"`, `"#gradient:…"` or
 * `"#noise:…"`. docs/players/commands.md has them all, and the masks.
 */
export type Pattern = GivenVoxel;

/** Where a tool may write, such as `"stone,dirt"`, `"!air"` or `"#surface"`. */
export type Mask = GivenVoxel;

export type Axis = "x" | "y" | "z";

/** North is -z, and east is +x. */
export type Heading = "north" | "east" | "south" | "west";
export type Direction = Heading | "up" | "down";

export type Strewn = "trees" | "plants" | "clipboard";

/** In radians. Yaw 0 faces -z and grows to the left. Pitch 0 is level and grows upward. */
export interface Look {
  yaw: number;
  pitch: number;
}

/**
 * Calls run in the order made, awaited or not. They reject with a message that names the cause.
 * An action is one step of undo, and is refused whole if it touches another player's claim.
 * The code of shapes, the clipboard, history, members and imports is fetched 5 s after the first
 * frame, or by the first call that needs it, which rejects if it does not come.
 * Later releases may add methods, options, events and fields.
 */
export interface Cairn {
  // Written from vocabulary.rs by `cargo test -p cairn-room --test declarations`.
  /** What is at a place: the last voxel written there, or else the ground. */
  get(x: number, y: number, z: number): Promise<Voxel>;
  /** The name of what is at a place, such as `oak_stairs[facing=east]`, which `set` takes. */
  describe(x: number, y: number, z: number): Promise<string>;
  /**
   * All of a box of at most 256³ voxels, from its lowest corner: x runs fastest, then z, then y.
   */
  getBox(from: Point, to: Point): Promise<Uint32Array>;
  /** The y of the highest solid voxel in a column, built or ground. Null if there is none. */
  heightAt(x: number, z: number): Promise<number | null>;
  /** Writes one voxel. `0xff000000` gives the place back to the ground. */
  set(x: number, y: number, z: number, voxel: GivenVoxel): Promise<void>;
  /**
   * Writes a flat list of `x, y, z, voxel` as one action. Of two writes to one place, the later
   * counts.
   */
  setMany(writes: ArrayLike<GivenVoxel>): Promise<void>;
  /** Fills a box of at most 256³ voxels. Corners are included, and may come in any order. */
  fill(from: Point, to: Point, voxel: Pattern): Promise<void>;
  /** In a box, writes `voxel` wherever `was` shows, be that ground or air. */
  replace(from: Point, to: Point, was: Mask, voxel: Pattern): Promise<void>;
  /** Builds the four upright sides of a box. */
  walls(from: Point, to: Point, voxel: Pattern): Promise<void>;
  /** Builds on the highest voxel of each column of a box, if there is air above that. */
  overlay(from: Point, to: Point, voxel: Pattern): Promise<void>;
  /** Builds a straight line, which reaches `radius` around its middle. */
  line(
    from: Point,
    to: Point,
    voxel: Pattern,
    options?: { radius?: number; hollow?: boolean | number },
  ): Promise<void>;
  /** Builds a smooth curve through some points. */
  curve(
    points: Point[],
    voxel: Pattern,
    options?: { radius?: number; hollow?: boolean | number },
  ): Promise<void>;
  /** Paves the land along such a curve, 1 voxel to each side unless told. */
  path(points: Point[], voxel: Pattern, options?: { radius?: number }): Promise<void>;
  /** Builds a ball. The radius is at most 127. */
  sphere(
    centre: Point,
    radius: number,
    voxel: Pattern,
    options?: { hollow?: boolean | number },
  ): Promise<void>;
  /** Builds upright, from the middle of the base. A negative height goes down. */
  cylinder(
    base: Point,
    radius: number,
    height: number,
    voxel: Pattern,
    options?: { hollow?: boolean | number },
  ): Promise<void>;
  /** Builds a box. Hollow, it has all six faces. */
  box(
    from: Point,
    to: Point,
    voxel: Pattern,
    options?: { hollow?: boolean | number },
  ): Promise<void>;
  /** Builds the ball that fills a box. */
  ellipsoid(
    from: Point,
    to: Point,
    voxel: Pattern,
    options?: { hollow?: boolean | number },
  ): Promise<void>;
  /** Builds the upright cylinder that fills a box. Hollow, it is open at both ends. */
  tower(
    from: Point,
    to: Point,
    voxel: Pattern,
    options?: { hollow?: boolean | number },
  ): Promise<void>;
  /** Builds the cone that fills a box. Hollow, it has no floor. */
  cone(
    from: Point,
    to: Point,
    voxel: Pattern,
    options?: { hollow?: boolean | number },
  ): Promise<void>;
  /** Builds the pyramid that fills a box. Hollow, it has no floor. */
  pyramid(
    from: Point,
    to: Point,
    voxel: Pattern,
    options?: { hollow?: boolean | number },
  ): Promise<void>;
  /**
   * Builds the round-topped doorway that fills a box, which air cuts into a wall. Hollow, it is the
   * frame. One walks `through` its shorter side unless told.
   */
  arch(
    from: Point,
    to: Point,
    voxel: Pattern,
    options?: { hollow?: boolean | number; through?: Heading },
  ): Promise<void>;
  /**
   * Puts a roof of stairs with two slopes on top of a box. Its `ridge` runs lengthwise, and it
   * reaches 1 past the walls, unless told.
   */
  gableRoof(
    from: Point,
    to: Point,
    voxel: Pattern,
    options?: { hollow?: boolean; overhang?: number; ridge?: Heading },
  ): Promise<void>;
  /** The same with four slopes. */
  hipRoof(
    from: Point,
    to: Point,
    voxel: Pattern,
    options?: { hollow?: boolean; overhang?: number },
  ): Promise<void>;
  /** Puts a cone on top of a box. */
  spire(
    from: Point,
    to: Point,
    voxel: Pattern,
    options?: { hollow?: boolean | number; overhang?: number; height?: number },
  ): Promise<void>;
  /**
   * Builds a line of text on `base`, for a reader with a `heading`. It is about `size` high, or
   * else 12. A page draws any script that its browser can, and a bot Latin, Greek and Hiragana.
   */
  text(
    base: Point,
    text: string,
    voxel: Pattern,
    options?: {
      size?: number;
      heading?: Heading;
      flat?: boolean;
      depth?: number;
      hollow?: boolean;
    },
  ): Promise<void>;
  /**
   * Pulls out the flat face that looks toward `side` at a place, as far as it is within `radius`,
   * or else 32. A negative count cuts into it.
   */
  extrude(at: Point, side: Direction, count: number, options?: { radius?: number }): Promise<void>;
  /** Empties what is in a box, but for a shell that is 1 thick unless told. */
  hollow(from: Point, to: Point, options?: { thickness?: number; voxel?: Pattern }): Promise<void>;
  /**
   * Writes over what is at `start` and all the like that is joined to it within `radius`, or else
   * 16. Air is filled no higher than the start.
   */
  flood(start: Point, voxel: Pattern, options?: { radius?: number }): Promise<void>;
  /** Writes over all that is solid within a sphere. What has a shape keeps it. */
  paint(centre: Point, radius: number, voxel: Pattern): Promise<void>;
  /** Heaps up the land around a place, by `strength` in the middle, or else 2. */
  raise(at: Point, radius: number, options?: { strength?: number }): Promise<void>;
  /** The opposite. */
  lower(at: Point, radius: number, options?: { strength?: number }): Promise<void>;
  /** Evens out the land around a place. */
  smooth(at: Point, radius: number): Promise<void>;
  /** Brings the land around a place to its height. */
  flatten(at: Point, radius: number): Promise<void>;
  /** Adds bumps and dents of up to `strength`, or else 2. */
  roughen(at: Point, radius: number, options?: { strength?: number }): Promise<void>;
  /**
   * Strews trees, plants or copies of the clipboard over the land, on `density` in a hundred plots.
   */
  scatter(at: Point, radius: number, what: Strewn, options?: { density?: number }): Promise<void>;
  /**
   * Repeats a box along an axis or a direction, or against it if the count is negative. With `air` false, its air
   * clears nothing.
   */
  stack(
    from: Point,
    to: Point,
    axis: Axis | Direction,
    count: number,
    options?: { air?: boolean },
  ): Promise<void>;
  /**
   * Moves what is built in a box, and leaves the land as it was before. With `ground`, that goes
   * too. False if there is nothing to move.
   */
  move(from: Point, to: Point, by: Point, options?: { ground?: boolean }): Promise<boolean>;
  /**
   * Puts what a box shows on the clipboard, or with `ground` false what is built there. Each tab and
   * each bot has its own. If there is nothing, it is kept, and the answer is false.
   */
  copy(from: Point, to: Point, options?: { ground?: boolean }): Promise<false | undefined>;
  /** Copies what is built in a box, and takes it away as `move` does. */
  cut(from: Point, to: Point, options?: { ground?: boolean }): Promise<false | undefined>;
  /** Places the clipboard by its lowest corner. Its air writes nothing, unless told. */
  paste(at: Point, options?: { air?: boolean }): Promise<void>;
  /**
   * Turns the clipboard clockwise, as seen from above or from the positive end of another `axis`,
   * by one quarter or so many.
   */
  rotate(options?: { axis?: Axis; quarters?: number }): Promise<void>;
  /** Reverses the clipboard along an axis. */
  flip(axis: Axis): Promise<void>;
  /**
   * Makes the clipboard so many times as large. Halving it and doubling it again loses nothing.
   */
  scale(factor: number): Promise<void>;
  /** Selects a box, for typed commands and the page's tools. */
  select(from: Point, to: Point): Promise<void>;
  /** Drops the selection. */
  deselect(): Promise<void>;
  /** Its lowest and its highest corner. */
  selection(): Promise<[Point, Point] | null>;
  /** Gives the selection a size, from its lowest corner. What is left out stays. */
  resize(width?: number, height?: number, depth?: number): Promise<void>;
  /** Selects just what is built in a box. False if nothing is. */
  fit(from: Point, to: Point): Promise<boolean>;
  /**
   * Selects the build at a place: all that players have placed that hangs together with it. False
   * if they have placed nothing there.
   */
  selectBuild(at: Point): Promise<boolean>;
  /** How many voxels of a box a mask lets. */
  count(from: Point, to: Point, mask: Mask): Promise<number>;
  /**
   * Uses later tools on both sides of the voxels at a coordinate, except `move` and `cut`. With no
   * arguments, stops.
   */
  mirror(axis?: Axis, coordinate?: number): Promise<void>;
  /**
   * Has later tools write only where a mask lets them, except `set`, `setMany`, `move` and `cut`.
   * With none, stops.
   */
  mask(mask?: Mask): Promise<void>;
  /**
   * Carries out a line as it is typed in the chat, such as `//set 75%stone,25%oak_planks`, and says
   * in words what came of it.
   */
  run(line: string): Promise<string>;
  /** While `on`, joins our actions into one step of undo, as the dabs of a stroke are. */
  group(on: boolean): Promise<void>;
  /**
   * Takes back our last action, sparing what others have built over or claimed since. False if
   * there is none.
   */
  undo(): Promise<boolean>;
  /** Takes back the last undo. False if there is none. */
  redo(): Promise<boolean>;
  /**
   * Opens or shuts a door, a gate or a trapdoor. It is not mirrored, and is no step of undo.
   * False if there is none at that place.
   */
  toggle(x: number, y: number, z: number): Promise<boolean>;
  /** What the sign at a place says. Null if there is none. */
  sign(x: number, y: number, z: number): Promise<string | null>;
  /** Writes on a sign: up to 4 lines, and 120 characters in all. It is one step of undo. */
  setSign(x: number, y: number, z: number, text: string): Promise<void>;
  /** The room's time of day, as an hour from 0 to under 24. */
  time(): Promise<number>;
  /** Sets that for everyone. It stays until it is set again. */
  setTime(hour: number): Promise<void>;
  /** Who placed a voxel and when, or who removed the one that was there. */
  blame(x: number, y: number, z: number): Promise<Blame>;
  /** How many steps the history has, who made them, and how much of it is here. */
  history(): Promise<History>;
  /** Who has lately built or removed where: the last 40 spells of work, the latest first. */
  recentChanges(options?: { player?: string }): Promise<Activity[]>;
  /** Begins to bring back the folded history. It is done once `history` has none folded. */
  fetchHistory(): Promise<void>;
  /**
   * Shows the world after a number of actions, to us alone, and gives the last of them. With no
   * step, shows the present again. Other commands still use the present, except `copy`.
   */
  showPast(step?: number): Promise<Deed | null>;
  /** Makes a box as it was after a number of actions, and shows the present again. */
  restore(from: Point, to: Point, step: number): Promise<void>;
  /**
   * Shows what `revert` would leave, until `showPast`, and counts the voxels that would differ.
   */
  previewRevert(
    player: string,
    options?: { since?: Date | number; after?: number; restores?: boolean },
  ): Promise<number>;
  /**
   * Brings back what a player built over, sparing others' later work and, unless we are an
   * admin, claims that are closed to us. Counts the voxels that look different. It takes back only
   * what they did `since` a time by their clock or `after` a step, and with `restores` their undos
   * and reverts too. While its preview is shown, it takes back no more than that.
   */
  revert(
    player: string,
    options?: { since?: Date | number; after?: number; restores?: boolean },
  ): Promise<number>;
  /** What others have covered of our work without having seen it, player by player. */
  covered(): Promise<Covered[]>;
  /** Brings back what one player has covered, as one step of undo. Counts the voxels. */
  bringBack(player: string): Promise<number>;
  /** Leaves it covered, and stops listing it. */
  leaveCovered(player: string): Promise<void>;
  /** Everyone else who is here or has written something, by name. */
  players(): Promise<Player[]>;
  /** Adds one line of at most 400 characters to the chat. */
  say(text: string): Promise<void>;
  /** The last `count` lines, or else the last 200, oldest first. */
  chat(options?: { count?: number }): Promise<ChatLine[]>;
  /**
   * Puts our feet at a place. A player lands clear above what is solid, flying if there is no
   * floor.
   */
  goTo(position: Point, look?: Look): Promise<void>;
  /** The named places, by name. */
  places(): Promise<Place[]>;
  /** Names where we are, for everyone. A place that has the name already is moved. */
  savePlace(name: string): Promise<void>;
  /** Puts us at a named place. */
  goToPlace(name: string): Promise<void>;
  /** Deletes a place, whoever saved it. */
  deletePlace(name: string): Promise<void>;
  /** Everyone's claims, ours first. Ours list who has built there uninvited. */
  claims(): Promise<Claim[]>;
  /** Makes a box of at most 256³ voxels ours. Gives the claim's id. */
  claim(from: Point, to: Point): Promise<string>;
  /** Lets a player build in a claim of ours. Both go by id. */
  addGuest(claim: string, player: string): Promise<void>;
  /** Ends that. What the guest has built stays. */
  removeGuest(claim: string, player: string): Promise<void>;
  /** Ends a claim of ours, or one whose owner is gone. The room's owner and admins can end any. */
  releaseClaim(claim: string): Promise<void>;
  /** Takes back what uninvited players wrote there, as one step of undo. Counts the voxels. */
  restoreClaim(claim: string): Promise<number>;
  /** Keeps what they wrote, and stops listing them. */
  acceptTrespass(claim: string): Promise<void>;
  /** The link that Share shows, or with `view` the one for viewers. A viewer gets theirs. */
  link(options?: { view?: boolean }): Promise<string>;
  /** All who belong to the room or are in it now, by role and then by name. */
  members(): Promise<Member[]>;
  /** Makes a further link, for builders unless a `role` is given. It takes an admin. */
  invite(options?: { role?: Role; name?: string; once?: boolean }): Promise<string>;
  /** Every link that has been made, oldest first, with who has joined by it. */
  invitations(): Promise<Invitation[]>;
  /** Gives the link of an open invitation again, on the device that made it. */
  invitationLink(id: string): Promise<string>;
  /** Lets nobody else in by a link. Members who came by it stay, and mere viewers do not. */
  closeInvitation(id: string): Promise<void>;
  /**
   * Changes a player's role, or lets one who was removed back in. An owner who makes another the
   * owner becomes an admin.
   */
  setRole(player: string, role: Role): Promise<void>;
  /** Takes a player out, and closes the links by which they could come back. Their work stays. */
  removeMember(player: string): Promise<void>;
  /** Those who have been taken out, by name. */
  removedMembers(): Promise<Removed[]>;
  /**
   * Takes back all that a player has done: to voxels, places, claims and the world's name. Counts
   * the voxels. It takes an admin.
   */
  cleanUp(player: string): Promise<number>;
  /**
   * What viewers may do: `read` the chat and the board, `chat`, and connect `direct`, which shows
   * IP addresses. The owner can change each.
   */
  viewerRules(options?: { read?: boolean; chat?: boolean; direct?: boolean }): Promise<ViewerRules>;
  /** A link that makes one more device our player. It works once. */
  deviceLink(): Promise<string>;
  /** The same, but it works any number of times. It is what a recovery file holds. */
  recoveryLink(): Promise<string>;
  /** Signs out our player's other devices, and closes their device and recovery links. */
  signOutDevices(): Promise<void>;
  // End of what is written.
  /** Adds a copy of the world and its history to this browser, as a new room, and gives its link. */
  copyToNewLink(): Promise<string>;
  /**
   * Reads a file of any kind that the page opens, told by its content; the name is for messages. With
   * `at`, its voxels are placed by their lowest corner. Without, a model is held up for the player to
   * place, and a world is added to this browser as a new room, whose link is the result. A mesh must
   * need no other file. Notes on what was left out go to the console.
   */
  importFile(
    name: string,
    bytes: Uint8Array | ArrayBuffer,
    at?: Point,
    options?: {
      /** Voxels along the longest side of a mesh or a picture. */
      size?: number;
      picture?: "upright" | "flat" | "height-map";
      /** How high a height map's white is. */
      height?: number;
    },
  ): Promise<string | undefined>;
  /**
   * `"cairn"` is a backup, with the chat, names and history. `"share"` is a `.cairn` file with the
   * build alone. The others are models of what is built in the selection, or else anywhere, and with
   * `ground` of the land there too.
   */
  exportFile(
    kind: "cairn" | "share" | "vox" | "schem" | "glb" | "obj" | "stl",
    options?: { ground?: boolean },
  ): Promise<Uint8Array>;
  /** What the notice board says. */
  board(): Promise<string>;
  /** Makes it say this, in at most 8,000 characters. What others type elsewhere in it is kept. */
  setBoard(text: string): Promise<void>;
  /** Takes back the action that is under way, or gives up the file. Its call rejects. It does not wait its turn. */
  cancel(): Promise<void>;
  status(): Promise<Status>;
  /** Calls back when voxels change, by anyone. Gives a function that stops it. */
  on(event: "change", callback: (change: Change) => void): Promise<() => void>;
  /** Calls back for each new line, this player's included. */
  on(event: "chat", callback: (line: ChatLine) => void): Promise<() => void>;
}

export interface Player {
  /** It lasts when they change their name. */
  id: string;
  /** No other player in the room has it: a second Ada is "Ada #3f2a". */
  name: string;
  /** `0xRRGGBB`. */
  colour: number;
}

export type Role = "owner" | "admin" | "builder" | "keeper" | "viewer";

export interface Member extends Player {
  role: Role;
  online: boolean;
  mine: boolean;
  /** How many devices are signed in as them. */
  devices: number;
}

export interface Removed {
  player: Player;
  /** How many operations of theirs came after that, from members who had not heard of it. */
  late: number;
}

export interface Invitation {
  id: string;
  /** Empty for the links of Share, and for device links. */
  name: string;
  /** Null if it makes a newcomer a device of its maker. */
  role: Role | null;
  /** It is for one use. Two who used it apart are both in `joined`. */
  once: boolean;
  open: boolean;
  by: Player;
  joined: Player[];
  /** This device has made it and it is open, so `invitationLink` can give it. */
  held: boolean;
}

export interface ViewerRules {
  read: boolean;
  chat: boolean;
  direct: boolean;
}

export interface ChatLine {
  author: Player;
  mine: boolean;
  /** Unix milliseconds, by the author's clock. */
  time: number;
  text: string;
}

export interface Place {
  name: string;
  position: Point;
  look: Look;
}

export interface Claim {
  id: string;
  from: Point;
  to: Point;
  owner: Player;
  mine: boolean;
  /** It is ours, we are an admin, or its owner is gone. */
  releasable: boolean;
  guests: Player[];
  /** Who has built there although they knew of the claim. Only the owner is told. */
  trespassers: Player[];
  /** Who has built there before word of the claim had reached them. */
  unaware: Player[];
}

/** Who made an action, and when. */
export interface Deed {
  /** Their id. It is null, as is their name, until the history has arrived. */
  player: string | null;
  name: string | null;
  /** Unix milliseconds by their clock. Null too for folded history of the first release. */
  time: number | null;
}

export interface Blame {
  /** Who wrote what is there, air included. Null for the ground. */
  built: Deed | null;
  /** Who brought it back by an undo or a revert. */
  restored: Deed | null;
  /** For an empty place: who took away the last voxel that stood there, and who had placed it. */
  removed: (Deed & { voxel: Voxel; built: Deed | null }) | null;
}

/** What one player did in one place, without a long pause. */
export interface Activity {
  player: Player;
  from: Point;
  to: Point;
  actions: number;
  builds: boolean;
  clears: boolean;
  /** When it began and ended, in Unix milliseconds by their clock. */
  since: number;
  time: number;
}

export interface Covered {
  by: Player;
  voxels: number;
  /** A box around the thickest part of it. */
  from: Point;
  to: Point;
  /** When they last did so, by their clock. */
  time: number;
}

export interface History {
  /** How many actions it has. */
  steps: number;
  /** Each player's last action, the latest first, with how many they have made. */
  builders: (Deed & { actions: number })[];
  /** Whether all of it has arrived. */
  whole: boolean;
  /** More may come from someone here. Until then, reverts, restores and `copyToNewLink` refuse. */
  arriving: boolean;
  /** Operations that it lacks. Once no more are arriving, those three go on without them. */
  missing: number;
  /** Old operations that are folded away, and are no steps. See `fetchHistory`. */
  folded: number;
  /** Those are being brought back. */
  fetching: boolean;
}

/** What `revert` and `previewRevert` take. */
export type RevertOptions = NonNullable<Parameters<Cairn["revert"]>[1]>;

export interface Change {
  /** Whose edit it was. Null for many players' work at once, as when a world arrives. */
  author: Player | null;
  /** Every changed voxel is in one of these. They may hold unchanged ones too. */
  boxes: { from: Point; to: Point }[];
}

export interface Status {
  /** Equal on peers that hold the same world, and may read the same chat. */
  digest: string;
  /** Voxels that players have built, air and ground aside. */
  voxels: number;
  /** The world's name, once it has one. */
  name: string | null;
  /** This browser made the room, or has caught up with someone who had all of it. */
  complete: boolean;
  /** Complete, and matching every connected peer. */
  synced: boolean;
  /** Storage has committed everything. */
  saved: boolean;
  /** Whom we need, if nobody here can give us what we lack. */
  waiting: "world" | "editor" | null;
  /** The snapshot that is arriving, counted in regions of 32³. */
  progress: { done: number; total: number } | null;
  /** Past operations that have yet to follow a snapshot. */
  historyMissing: number;
  /** False for a viewer, and for one who has been put out. */
  canEdit: boolean;
  /** Null for one who is not let in, and then `excluded` says why. */
  role: Role | null;
  excluded: "removed" | "signedOut" | "closed" | "used" | "unknown" | null;
  server: "connecting" | "online" | "full" | "unreachable";
  peers: Peer[];
  /** The warnings on the page. */
  warnings: string[];
  player: {
    name: string;
    position: Point;
    look: Look;
    flying: boolean;
    /** The voxel at the crosshair or the orbit camera's cursor, if it is within reach. */
    target: Point | null;
    /** Until the second corner is marked, that follows the aim. */
    selection: [from: Point, to: Point] | null;
    held: Voxel;
  };
  /** Bytes of input that the world worker has yet to take. */
  ringLag: number;
  /** Records that found the ring full, and waited. */
  ringOverflows: number;
  /** False without cross-origin isolation, where records go by `postMessage`. */
  ringShared: boolean;
  /** Timings and counts of the workers. Its fields may change between releases. */
  diagnostics: Record<string, unknown>;
}

export interface Peer {
  /** Their id, which their other tabs share. */
  player: string;
  name: string;
  role: Role;
  /** Whether it says that it is a bot. Its name then ends in "(bot)". */
  bot: boolean;
  via: "tab" | "webrtc" | "relay" | "indirect";
  position: Point;
  look: Look;
  /** As of their last heartbeat. Null for an indirect peer, as is the round trip. */
  digest: string | null;
  roundTripMs: number | null;
  bytesSent: number;
  bytesReceived: number;
}

declare global {
  interface Window {
    cairn: Cairn;
  }
}
