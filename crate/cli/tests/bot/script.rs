//! `cairn bot`, through its pipes.

use cairn::{Point, Voxel, node};
use cairn_room::Participant;
use cairn_world::{Edit, WorldPos};
use futures::executor::block_on;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use crate::pipes::{Script, outcome};
use crate::support::*;

fn set(x: i32) -> String {
    format!("{}\n", json!({ "op": "set", "at": [x, 0, 0], "voxel": RED.bits() }))
}

#[tokio::test(flavor = "multi_thread")]
async fn every_op_does_what_it_says() {
    let (room, folder) = (Room::start().await, tempfile::tempdir().unwrap());
    let key = folder.path().join("key");
    let flags = ["--name", "Mason", "--key-file", key.to_str().unwrap()];
    let mut bot = Script::start(&room.link, &flags);
    let (red, blue, file) = (RED.bits(), BLUE.bits(), folder.path().join("one.vox"));
    let model = cairn_world::Model::from_voxels([(Default::default(), RED)]).unwrap();
    std::fs::write(&file, cairn_formats::vox::write(&model).unwrap().bytes).unwrap();

    // Each with a place that it is the first to make blue, or else red.
    let steps = json!([
        ["set", { "at": [0, 0, 0], "voxel": blue }, [0, 0, 0]],
        ["setMany", { "writes": [1, 0, 0, red, 2, 0, 0, blue] }, [2, 0, 0]],
        ["copy", { "from": [1, 0, 0], "to": [2, 0, 0] }],
        ["rotate", {}],
        ["flip", { "axis": "z" }],
        ["paste", { "at": [5, 0, 0] }, [5, 0, 0]],
        ["replace", { "from": [1, 0, 0], "to": [2, 0, 0], "was": red, "voxel": blue }, [1, 0, 0]],
        ["fill", { "from": [9, 1, 9], "to": [0, 1, 0], "voxel": blue }, [4, 1, 4]],
        ["walls", { "from": [0, 2, 0], "to": [9, 3, 9], "voxel": blue }, [9, 3, 4]],
        ["line", { "from": [0, 5, 0], "to": [4, 9, 0], "voxel": blue }, [2, 7, 0]],
        ["sphere", { "centre": [20, 0, 0], "radius": 2, "voxel": blue }, [22, 0, 0]],
        ["cylinder", { "base": [30, 0, 0], "radius": 1, "height": -3, "voxel": blue }, [31, -2, 0]],
        ["importFile", { "path": file, "at": [40, 0, 0] }],
        ["paint", { "centre": [40, 1, 0], "radius": 2, "voxel": blue }, [40, 0, 0]],
        ["stack", { "from": [40, 0, 0], "to": [40, 0, 0], "axis": "y", "count": 2 }, [40, 2, 0]],
        ["cut", { "from": [40, 2, 0], "to": [40, 2, 0] }],
        ["paste", { "at": [44, 0, 0] }, [44, 0, 0]],
        ["mirror", { "axis": "x", "coordinate": 50 }],
        ["set", { "at": [49.0, 0, 0], "voxel": blue }, [51, 0, 0]],
        ["mirror", {}],
        ["undo", {}],
        ["redo", {}, [51, 0, 0]],
        ["goTo", { "position": [1, 2, 3], "look": { "yaw": 1, "pitch": 0 } }],
        ["savePlace", { "name": "Gate" }],
        ["walkTo", { "position": [1.5, 2, 3] }],
        ["goToPlace", { "name": "Gate" }],
        ["say", { "text": "<b>héllo</b>" }],
        ["setMany", { "writes": [60, 0, 0, "Oak Sign", 61, 0, 0, "oak_trapdoor"] }],
        ["setSign", { "at": [60, 0, 0], "text": "Mill\r\n水車" }],
        ["toggle", { "at": [61, 0, 0] }],
        ["setTime", { "hour": 21.5 }],
        ["delivered", {}],
        ["synced", {}],
    ]);
    let tools = json!([
        ["box", { "from": [100, 0, 0], "to": [140, 4, 40], "voxel": "dirt" }],
        ["raise", { "at": [110, 4, 10], "radius": 4 }],
        ["lower", { "at": [110, 4, 10], "radius": 4 }],
        ["roughen", { "at": [110, 4, 10], "radius": 4 }],
        ["smooth", { "at": [110, 4, 10], "radius": 4 }],
        ["flatten", { "at": [110, 4, 10], "radius": 4 }],
        ["scatter", { "at": [110, 4, 10], "radius": 4, "what": "plants" }],
        ["path", { "points": [[102, 4, 30], [130, 4, 30]], "voxel": blue }, [120, 4, 31]],
        ["overlay", { "from": [139, 0, 0], "to": [140, 9, 1], "voxel": blue }, [139, 5, 0]],
        ["hollow", { "from": [100, 0, 0], "to": [140, 4, 40], "voxel": blue }, [135, 2, 20]],
        ["ellipsoid", { "from": [100, 20, 0], "to": [104, 22, 4], "voxel": blue }, [102, 21, 2]],
        ["tower", { "from": [110, 20, 0], "to": [114, 22, 4], "voxel": blue, "hollow": true }, [110, 21, 2]],
        ["cone", { "from": [120, 20, 0], "to": [124, 24, 4], "voxel": blue }, [122, 24, 2]],
        ["pyramid", { "from": [130, 20, 0], "to": [134, 22, 4], "voxel": blue }, [134, 20, 4]],
        ["arch", { "from": [140, 20, 0], "to": [144, 24, 0], "voxel": blue }, [142, 24, 0]],
        ["gableRoof", { "from": [100, 30, 0], "to": [108, 30, 4], "voxel": blue }, [104, 31, 2]],
        ["hipRoof", { "from": [120, 30, 0], "to": [128, 30, 4], "voxel": blue }, [124, 31, 2]],
        ["spire", { "from": [140, 30, 0], "to": [144, 30, 4], "voxel": blue }, [142, 35, 2]],
        ["curve", { "points": [[100, 50, 0], [105, 55, 3], [110, 50, 0]], "voxel": blue }, [105, 55, 3]],
        ["text", { "base": [120, 50, 0], "text": "I", "voxel": blue, "size": 7 }, [120, 53, 0]],
        ["flood", { "start": [100, 70, 0], "voxel": blue, "radius": 2 }, [101, 69, 0]],
        ["extrude", { "at": [100, 70, 0], "side": "up", "count": 2 }, [101, 72, 0]],
        ["move", { "from": [95, 65, -5], "to": [105, 75, 5], "by": [20, 0, 0] }, [120, 72, 0]],
        ["scale", { "factor": 2 }],
        ["paste", { "at": [140, 70, 0] }, [141, 71, 1]],
        ["selectBuild", { "at": [140, 70, 0] }],
        ["fit", { "from": [135, 65, -5], "to": [145, 75, 5] }],
        ["deselect", {}],
        ["select", { "from": [150, 70, 0], "to": [150, 70, 0] }],
        ["resize", { "width": 3 }],
    ]);
    for step in [steps, tools].iter().flat_map(|it| it.as_array().unwrap()) {
        let is_blue =
            async |bot: &mut Script| bot.call("get", json!({ "at": step[2] })).await == blue;
        assert!(step[2].is_null() || !is_blue(&mut bot).await, "{step}");
        assert_eq!(bot.call(step[0].as_str().unwrap(), step[1].clone()).await, true);
        assert!(step[2].is_null() || is_blue(&mut bot).await, "{step}");
    }
    assert_eq!(bot.call("selection", json!({})).await, json!([[150, 70, 0], [152, 70, 0]]));
    bot.call("group", json!({ "on": true })).await;
    bot.call("set", json!({ "at": [150, 70, 0], "voxel": red })).await;
    bot.call("mask", json!({ "mask": "air" })).await;
    assert_eq!(bot.call("run", json!({ "line": "//set stone" })).await, "Set 2 voxels");
    bot.call("mask", json!({})).await;
    bot.call("undo", json!({})).await;
    let air = json!({ "from": [150, 70, 0], "to": [152, 70, 0], "mask": "air" });
    assert_eq!(bot.call("count", air).await, 3);
    let hatch = bot.call("describe", json!({ "at": [61, 0, 0] })).await;
    assert_eq!(hatch, "oak_trapdoor[facing=north,open=true]");
    assert_eq!(bot.call("sign", json!({ "at": [60, 0, 0] })).await, "Mill\n水車");
    assert_eq!(bot.call("time", json!({})).await, 21.5);
    let status = bot.call("status", json!({})).await;
    assert_eq!(status["digest"], format!("{:032x}", room.host.status().sync.digest));
    assert_eq!(status["peers"][0]["look"], json!({ "yaw": 0.0, "pitch": 0.0 }));
    assert_eq!(status["player"]["position"], json!([1.0, 2.0, 3.0]));
    assert_eq!(bot.call("chat", json!({})).await[0]["text"], "<b>héllo</b>");
    assert_eq!(bot.call("places", json!({})).await[0]["look"]["yaw"], 1.0);
    bot.call("deletePlace", json!({ "name": "Gate" })).await;
    assert_eq!(bot.call("places", json!({})).await, json!([]));
    let view_link = room.address.link.to_view().unwrap().to_url(&room.address.page);
    assert_eq!(bot.call("link", json!({ "view": true })).await, view_link);

    let claim = bot.call("claim", json!({ "from": [0, 0, 0], "to": [9, 9, 9] })).await;
    let guest = json!({ "claim": claim, "player": bot.call("players", json!({})).await[0]["id"] });
    bot.call("addGuest", guest.clone()).await;
    assert_eq!(bot.call("claims", json!({})).await[0]["guests"][0]["name"], "Host (bot)");
    bot.call("removeGuest", guest).await;
    assert_eq!(bot.call("claims", json!({})).await[0]["guests"], json!([]));
    reads_and_takes_back(&mut bot, &room, &claim).await;
    let ops = std::mem::take(&mut bot.ops);
    bot.finish().await.unwrap();

    // With its key, it is the claim's owner again.
    let mut bot = Script { ops, ..Script::start(&room.link, &flags) };
    bot.call("releaseClaim", json!({ "claim": claim })).await;
    let help = bot.call("help", json!({})).await;
    assert_eq!(help["revert"], json!(["player", "since?", "after?", "restores?"]));
    let about = bot.call("help", json!({ "name": "deselect" })).await;
    assert_eq!(about, json!({ "does": "Drops the selection.", "fields": help["deselect"] }));
    for event in ["change", "chat", "chat"] {
        bot.call("on", json!({ "event": event })).await;
    }
    bot.ops.extend(looks_after_members().await);
    assert_eq!(bot.ops, help.as_object().unwrap().keys().cloned().collect());
    room.host.with(|peer, now| peer.say("hi", now)).unwrap();
    let heard = bot.read().await;
    assert_eq!((&heard["event"], &heard["text"]), (&json!("chat"), &json!("hi")));
    let seen = bot.send(set(70).as_bytes()).await;
    assert_eq!(
        (&seen["event"], &seen["author"]["name"]),
        (&json!("change"), &json!("Mason (bot)"))
    );
    assert_eq!(seen["boxes"], json!([{ "from": [70, 0, 0], "to": [70, 0, 0] }]));
    assert_eq!(bot.read().await, json!({ "ok": true }));
    bot.finish().await.unwrap();
}

/// Past the check of claims.
fn dig_regardless(host: &mut Participant, [x, y, z]: Point) {
    let (edit, now) = (Edit::set(WorldPos::new(x, y, z), Voxel::AIR), node::now());
    let stamp = host.peer.begin_action(now).unwrap();
    host.peer.write(stamp, edit, Vec::new(), |_, _, _| {}, now).unwrap();
}

/// The ops that read boxes and the history. The host plays the vandal.
async fn reads_and_takes_back(bot: &mut Script, room: &Room, claim: &Value) {
    let (red, at, nothing) = (RED.bits(), json!({ "at": [3, 7, 3] }), json!({}));
    let vandal = json!({ "player": bot.call("players", json!({})).await[0]["id"] });
    let dig = async |bot: &mut Script| {
        bot.call("synced", json!({})).await;
        room.host.with(|host, _| dig_regardless(host, [3, 7, 3]));
        bot.until("get", &at, |voxel| voxel == 0).await;
    };
    bot.call("set", json!({ "at": [3, 7, 3], "voxel": "#FF0000" })).await;
    let column = json!({ "from": [3, 8, 3], "to": [3, 6, 3] });
    assert_eq!(bot.call("getBox", column).await, json!([0, red, 0]));
    assert_eq!(bot.call("heightAt", json!({ "x": 3, "z": 3 })).await, 7);
    assert_eq!(bot.call("heightAt", json!({ "x": -3, "z": 3 })).await, Value::Null);
    let step = bot.call("history", nothing.clone()).await["steps"].take();

    dig(bot).await;
    let removed = bot.call("blame", at.clone()).await["removed"].take();
    assert_eq!((&removed["player"], &removed["voxel"]), (&vandal["player"], &json!(red)));
    assert_eq!(bot.call("recentChanges", vandal.clone()).await[0]["clears"], true);
    assert_eq!(bot.call("previewRevert", vandal.clone()).await, 1);
    assert_eq!(bot.call("get", at.clone()).await, 0);
    assert_eq!(bot.call("revert", vandal.clone()).await, 1);

    dig(bot).await;
    assert_eq!(bot.call("showPast", json!({ "step": step })).await["name"], "Mason (bot)");
    bot.call("restore", json!({ "from": [3, 7, 3], "to": [3, 7, 3], "step": step })).await;
    assert_eq!(bot.call("get", at.clone()).await, red);

    for (op, answer, voxel) in [("restoreClaim", json!(1), red), ("acceptTrespass", json!(true), 0)]
    {
        bot.call("acceptTrespass", json!({ "claim": claim })).await;
        dig(bot).await;
        bot.until("claims", &nothing, |all| all[0]["unaware"][0]["id"] == vandal["player"]).await;
        assert_eq!(bot.call(op, json!({ "claim": claim })).await, answer);
        bot.until("claims", &nothing, |all| all[0]["unaware"] == json!([])).await;
        assert_eq!(bot.call("get", at.clone()).await, voxel);
    }

    for (x, op, voxel) in [(60, "bringBack", red), (61, "leaveCovered", 0)] {
        // While the host is borrowed, it hears nothing.
        room.host.with(|host, _| {
            block_on(bot.call("set", json!({ "at": [x, 0, 0], "voxel": red })));
            let built = node::now().unix_ms;
            block_on(until(|| node::now().unix_ms > built));
            dig_regardless(host, [x, 0, 0]);
        });
        bot.until("covered", &nothing, |all| all[0]["voxels"] == 1).await;
        bot.call(op, vandal.clone()).await;
        assert_eq!(bot.call("get", json!({ "at": [x, 0, 0] })).await, voxel);
        bot.until("covered", &nothing, |all| *all == json!([])).await;
    }
    bot.call("fetchHistory", json!({})).await;
    bot.until("history", &nothing, |it| it["fetching"] == false && it["whole"] == true).await;
}

#[tokio::test]
async fn an_id_comes_back_as_it_was_written() {
    let room = Room::start().await;
    let mut bot = Script::start(&room.link, &[]);
    let numbers = "9007199254740993 18446744073709551617 -9223372036854775809 9007199254740993.0 \
        0.1234567890123456789012 1.50 1E3 1e999 -0";
    for id in numbers.split(' ').chain(["null", r#""a""#, r#"{"z":[36893488147419103233],"a":1}"#])
    {
        for (fields, rest) in
            [(r#""op":"get","at":[0,0,0]"#, r#""ok":0}"#), (r#""op":1"#, "\"code")]
        {
            let line = format!("{{{fields}, \"id\": {id} }}\n");
            bot.input.write_all(line.as_bytes()).await.unwrap();
            let reply = soon(bot.output.next_line()).await.unwrap().unwrap();
            assert!(reply.starts_with(&format!("{{\"id\":{id},{rest}")), "{line} got {reply}");
        }
    }
}

#[tokio::test]
async fn a_bad_line_is_named_and_the_next_is_done() {
    let room = Room::start().await;
    let mut bot = Script::start(&room.link, &[]);
    let first = format!("\u{feff}{}\r\n\n \t\r\n", set(0).trim());
    assert_eq!(bot.send(first.as_bytes()).await, json!({ "ok": true }));

    let (huge, deep) = (vec![b'x'; 17 << 20], vec![b'['; 100_000]);
    let lines: [(&[u8], &str); 15] = [
        (b"{\"op\":", "not valid JSON: EOF while parsing a value at column 6"),
        (b"[1]", "must be one object"),
        (b"{}", "\"op\" is missing"),
        (br#"{"op":"dig"}"#, "no op \"dig\""),
        (br#"{"op":"get"}"#, "get needs \"at\""),
        (br#"{"op":"get","pos":[1,2,3]}"#, "no field \"pos\": it takes at"),
        (br#"{"op":"get","at":[1,2]}"#, "at must be [x, y, z], not [1,2]"),
        (br#"{"op":"get","at":[1,2.5,3]}"#, "a whole number, not 2.5"),
        (br#"{"op":"get","at":[1,2,4294967296]}"#, "z = 4294967296 is out of range"),
        (br#"{"op":"set","at":[1,2,3],"voxel":255}"#, "0x000000ff is not a voxel"),
        (br#"{"op":"setMany","writes":[9,9,9,33488896,1,2,3,-1]}"#, "write 1"),
        (b"{\"op\":\"say\",\"text\":\"caf\xe9\"}", "byte 24 is not UTF-8"),
        (b"{\0}\0", "UTF-16"),
        (&huge, "longer than 16 MiB"),
        (&deep, "recursion limit"),
    ];
    for (number, (line, cause)) in (4..).zip(lines) {
        let reply = bot.send(&[line, b"\n"].concat()).await;
        let error = reply["error"].as_str().unwrap();
        assert!(error.starts_with(&format!("line {number}: ")) && error.contains(cause), "{error}");
        assert_eq!(reply["code"], 2);
    }
    assert_eq!(bot.send(b"{\"op\":\"dig\",\"id\":[7]}\n").await["id"], json!([7]));
    bot.input.write_all(set(1).trim().as_bytes()).await.unwrap();
    let complaint = bot.finish().await.unwrap_err();
    assert!(
        complaint.contains("status: 2: error: 16 line(s) failed, first line 4: "),
        "{complaint}"
    );
    assert_eq!((room.voxels(), room.get([1, 0, 0]), room.get([9; 3])), (2, RED, Voxel::AIR));
}

#[tokio::test]
async fn a_refusal_has_the_code_and_kind_that_an_import_gives() {
    let room = Room::start().await;
    let plot = cairn_world::Bounds::point(Default::default());
    room.host.with(|peer, now| peer.claim(plot, now)).unwrap();
    let mut bot = Script::start(&room.link, &[]);
    let import = json!({ "op": "importFile", "path": "Cargo.toml", "at": [1, 1, 1] });
    let fill = json!({ "op": "fill", "from": [1, 1, 1], "to": [999, 999, 999], "voxel": 0 });
    for (line, code, kind) in [
        (set(0), 5, "claim"),
        (format!("{import}\n"), 1, "badFile"),
        (format!("{fill}\n"), 5, "limit"),
        (set(1 << 21), 5, "limit"),
    ] {
        let reply = bot.send(line.as_bytes()).await;
        assert!(reply["code"] == code && reply["kind"] == kind, "{reply}");
    }
    bot.send(set(1).as_bytes()).await;
    assert!(bot.finish().await.unwrap_err().contains("status: 5: error: 4 line(s) failed"));
    assert_eq!(room.voxels(), 1);
}

#[tokio::test]
async fn a_fast_writer_loses_nothing() {
    const LINES: i32 = 10_000;
    let room = Room::start().await;
    let Script { child, mut input, mut output, .. } = Script::start(&room.link, &[]);
    let write =
        async move { input.write_all((0..LINES).map(set).collect::<String>().as_bytes()).await };
    let read = async {
        let mut replies = 0;
        while let Some(line) = output.next_line().await.unwrap() {
            replies += i32::from(line == r#"{"ok":true}"#);
        }
        replies
    };
    assert_eq!(soon(async { tokio::join!(write, read) }).await.1, LINES);
    outcome(child).await.unwrap();
    assert_eq!(room.voxels(), LINES as u64);
}

#[tokio::test]
async fn however_it_ends_it_delivers_or_says_so() {
    let room = Room::start().await;
    let mut bots =
        [&[][..], &[], &["--patience", "9"]].map(|flags| Script::start(&room.link, flags));
    for (x, bot) in (0..).zip(&mut bots) {
        bot.send(set(x).as_bytes()).await;
    }
    let [mut interrupted, mut unread, mut stranded] = bots;

    interrupted.send(set(10).as_bytes()).await;
    interrupted.input.write_all(b"{\"op\":\"walkTo\",\"position\":[1000000,0,0]}\n").await.unwrap();
    until(|| room.host.status().sync.peers.iter().any(|peer| peer.feet[0] > 8.0)).await;
    let id = interrupted.child.id().unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {id}")]).status().await.unwrap();
    assert!(
        outcome(interrupted.child).await.unwrap_err().contains("status: 130: error: interrupted")
    );
    assert_eq!(room.get([10, 0, 0]), RED);

    drop(unread.output);
    unread.input.write_all(set(11).as_bytes()).await.unwrap();
    drop(unread.input);
    assert!(outcome(unread.child).await.unwrap_err().contains("cannot write replies"));
    assert_eq!(room.get([11, 0, 0]), RED);

    stranded.call("delivered", json!({})).await;
    room.host.close().await;
    stranded.send(set(12).as_bytes()).await;
    assert!(
        stranded.finish().await.unwrap_err().contains(
            "status: 6: error: not delivered: no browser or keeper has saved the last 1 op"
        )
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_first_line_of_a_run_sees_all_of_the_history() {
    let (room, folder) = (Room::start().await, tempfile::tempdir().unwrap());
    let key = folder.path().join("key");
    let flags = ["--key-file", key.to_str().unwrap()];
    let mut bot = Script::start(&room.link, &flags);
    bot.call("claim", json!({ "from": [0, 0, 0], "to": [9, 9, 9] })).await;
    bot.call("synced", json!({})).await;
    room.host.with(|host, now| {
        (0..300).for_each(|_| host.say("hello", now).unwrap());
        (0..3000).for_each(|x| dig_regardless(host, [x, 50, 0]));
        block_on(bot.call("set", json!({ "at": [1, 1, 1], "voxel": RED.bits() })));
        let built = node::now().unix_ms;
        block_on(until(|| node::now().unix_ms > built));
        dig_regardless(host, [1, 1, 1]);
    });
    bot.finish().await.unwrap();

    let first = async |op, fields| Script::start(&room.link, &flags).call(op, fields).await;
    assert_eq!(first("claims", json!({})).await[0]["unaware"][0]["name"], "Host (bot)");
    assert_eq!(first("chat", json!({ "count": 1000 })).await.as_array().unwrap().len(), 300);
    assert_eq!(first("covered", json!({})).await[0]["voxels"], 1);
}

/// Gives the ops that it has used.
async fn looks_after_members() -> impl IntoIterator<Item = String> {
    let sandbox = cairn::Sandbox::start().await.unwrap();
    let mut bot = Script::start(sandbox.owner_link(), &["--name", "Porter"]);
    let link = bot.call("invite", json!({ "name": "For Gus", "role": "Builder" })).await;
    let guest = cairn::Bot::join_with(link.as_str().unwrap(), relayed("Gus").key([1; 32]));
    let guest = guest.await.unwrap();
    guest.set([1, 2, 3], RED).await.unwrap();
    guest.synced().await.unwrap();
    let invitations = bot.call("invitations", json!({})).await;
    let invitation = invitations.as_array().unwrap().last().unwrap();
    assert_eq!(invitation["joined"][0]["name"], "Gus (bot)");
    assert_eq!(bot.call("invitationLink", json!({ "id": invitation["id"] })).await, link);
    bot.call("closeInvitation", json!({ "id": invitation["id"] })).await;

    let player = json!({ "player": guest.player().id });
    bot.call("setRole", json!({ "player": player["player"], "role": "admin" })).await;
    assert_eq!(bot.call("members", json!({})).await[1]["role"], "admin");
    bot.call("removeMember", player.clone()).await;
    assert_eq!(bot.call("removedMembers", json!({})).await[0]["player"]["id"], player["player"]);
    assert_eq!(bot.call("cleanUp", player).await, 1);
    assert_eq!(bot.call("viewerRules", json!({ "chat": true })).await["chat"], true);
    bot.call("setBoard", json!({ "text": "No lava." })).await;
    assert_eq!(bot.call("board", json!({})).await, "No lava.");
    let device = bot.call("deviceLink", json!({})).await;
    assert_ne!(bot.call("recoveryLink", json!({})).await, device);
    bot.call("signOutDevices", json!({})).await;
    assert_eq!(bot.call("members", json!({})).await[0]["devices"], 1);
    std::mem::take(&mut bot.ops)
}
