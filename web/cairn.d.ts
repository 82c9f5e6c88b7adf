// The page's scripting API, `window.cairn`.

/** 0 for air, or `0xKKRRGGBB`: a kind (1 matte, 2 glass, 3 glowing) and a colour. */
export type Voxel = number;

/** A voxel, or a matte one by its colour: `"#rrggbb"`. */
export type GivenVoxel = Voxel | `#${string}`;

/** Y is up. Each coordinate is within ±1,048,576, and whole unless it is a player's position. */
export type Point = [x: number, y: number, z: number];

export type Axis = "x" | "y" | "z";

/** In radians. Yaw 0 faces -z and grows to the left. Pitch 0 is level and grows upward. */
export interface Look {
  yaw: number;
  pitch: number;
}

/**
 * Calls run in the order made, awaited or not. They reject with a message that names the cause.
 * An action is one step of undo, and is refused whole if it touches another player's claim.
 * Later releases may add methods, options, events and fields.
 */
export interface Cairn {
  // Written from vocabulary.rs by `cargo test -p cairn-room --test declarations`.
  // End of what is written.
  /** Adds a copy of the world and its history to this browser, as a new room, and gives its link. */
  copyToNewLink(): Promise<string>;
  /**
   * Reads a `.vox` or `.cairn` file, told by its content; the name is for messages. With `at`, its
   * voxels are placed by their lowest corner. Without, a model is held up for the player to place,
   * and a world is added to this browser as a new room, whose link is the result.
   */
  importFile(
    name: string,
    bytes: Uint8Array | ArrayBuffer,
    at?: Point,
  ): Promise<string | undefined>;
  /** The world with its history, or as a model what is built in the selection or else anywhere. */
  exportFile(kind: "cairn" | "vox"): Promise<Uint8Array>;
  /** The link that Share shows. A view link can look but not build. */
  link(options?: { view?: boolean }): Promise<string>;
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
  /** It is ours, has been abandoned, or came from another link. */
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
  /** Equal on peers that hold the same world. */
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
  /** False with a view link. */
  canEdit: boolean;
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
