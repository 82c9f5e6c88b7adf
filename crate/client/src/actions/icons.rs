//! The buttons' pictures, as SVG paths that are stroked in a square of 24.

pub const UNDO: &str = "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3";
pub const REDO: &str = "m15 5 5 5-5 5M20 10H10a5 5 0 0 0 0 10h3";
pub const CORNER: &str = "M5 13V5h8M19 11v8h-8";
pub const DESELECT: &str = "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M9 9l6 6M15 9l-6 6";
pub const RAISE: &str = "M5 20h14M12 16V4M7 9l5-5 5 5";
pub const LOWER: &str = "M5 20h14M12 4v12M7 11l5 5 5-5";
pub const FILL: &str = "M4 4h16v16H4zM4 12l8-8M4 20 20 4M12 20l8-8";
pub const CLEAR: &str = "M5 7h14M9 7V4h6v3M7 7l1 13h8l1-13";
pub const REPLACE: &str = "M4 8h15l-4-4M20 16H5l4 4";
pub const WALLS: &str = "M3 5h18v14H3zM3 12h18M12 5v7M8 12v7M16 12v7";
pub const LINE: &str = "M6 18 18 6M3 18h3v3H3zM18 3h3v3h-3z";
pub const SPHERE: &str = "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0c3 5 15 5 18 0";
pub const CYLINDER: &str = "M5 6a7 3 0 1 0 14 0A7 3 0 1 0 5 6v12a7 3 0 0 0 14 0V6";
pub const STACK: &str = "M3 8l9-4 9 4-9 4zM3 12l9 4 9-4M3 16l9 4 9-4";
pub const COPY: &str = "M9 9h11v11H9zM5 15H4V4h11v1";
pub const CUT: &str =
    "M7 3l9 13M17 3 8 16M3 18a3 3 0 1 0 6 0 3 3 0 1 0-6 0M15 18a3 3 0 1 0 6 0 3 3 0 1 0-6 0";
pub const PASTE: &str = "M8 5H5v16h14V5h-3M8 3h8v4H8z";
pub const ROTATE: &str = "M20 4v5h-5M20 9a8.5 8.5 0 1 0 0 6";
pub const FLIP: &str = "M9 6v12H3zM15 6v12h6z";
pub const PAINT: &str = "M4 4h13v5H4zM17 6h3v6h-9v3M10 15h2v6h-2z";
pub const MIRROR: &str = "M12 3v3M12 10v4M12 18v3M8 8l-4 4 4 4M16 8l4 4-4 4";

pub const CHAT: &str = "M4 5h16v11H10l-4 4v-4H4z";
pub const PLACES: &str = "M6 21V4h12l-3 4 3 4H6";
pub const MAP: &str = "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14";
pub const CLAIMS: &str = "M12 3l8 3c0 8-3 12-8 15-5-3-8-7-8-15z";
pub const HISTORY: &str = "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M12 7v5l4 2";
pub const TOOLS: &str = "M4 20 14 10M10 6l3-3 8 8-3 3z";
pub const ORBIT: &str = "M9 7h6v6H9zM5 10c-6 3-2 8 8 8M19 10c4 2 3 5-1 7M10 15l3 3-3 3";
pub const HELP: &str = "M8 8a4 4 0 1 1 6 3.5c-1.5 1-2 1.5-2 3.5M12 19.5v.1";
pub const MENU: &str = "M4 6h16M4 12h16M4 18h16";
pub const MORE: &str = "M4 11h2v2H4zM11 11h2v2h-2zM18 11h2v2h-2z";
pub const SHARE: &str = "M12 15V3M8 7l4-4 4 4M5 11v9h14v-9";
pub const PEOPLE: &str = "M8 7a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4 21a8 7 0 0 1 16 0";
pub const MEMBERS: &str =
    "M5 8a3 3 0 1 0 6 0 3 3 0 1 0-6 0M2 20a6 6 0 0 1 12 0M15 5a3 3 0 0 1 0 6M17 14a6 6 0 0 1 5 6";
pub const BOARD: &str = "M3 4h18v13H3zM7 9h10M7 13h6M7 17v4M17 17v4";
pub const BEHIND: &str = "M10 11a2 2 0 1 0 4 0 2 2 0 1 0-4 0M8 20a4 4 0 0 1 8 0M3 4h18v16H3z";
pub const PICTURE: &str = "M3 7h5l2-3h4l2 3h5v13H3zM9 13a3 3 0 1 0 6 0 3 3 0 1 0-6 0";
pub const DIAGNOSTICS: &str = "M3 12h4l3-7 4 14 3-7h4";
pub const BARE: &str = "M2 12c5-8 15-8 20 0-5 8-15 8-20 0M10 12a2 2 0 1 0 4 0 2 2 0 1 0-4 0";

pub const UP: &str = "M6 15l6-6 6 6";
pub const DOWN: &str = "M6 9l6 6 6-6";
pub const LEFT: &str = "M15 6l-6 6 6 6";
pub const RIGHT: &str = "M9 6l6 6-6 6";
pub const FLY: &str = "M3 13 21 4l-6 16-4-6z";
pub const BREAK: &str = "M6 6l12 12M18 6 6 18";
pub const PLACE: &str = "M12 5v14M5 12h14";
pub const PICK: &str = "M4 20l2-5 9-9 3 3-9 9zM14 4l6 6";
