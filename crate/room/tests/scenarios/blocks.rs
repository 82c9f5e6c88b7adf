//! Commands take blocks by their names, and give the names back.

use cairn_room::commands::{Answer, Command, Given};

use crate::support::Room;

fn call(name: &str, voxel: Option<&str>) -> Result<Command, String> {
    let place = [1.0, 40.0, 3.0].map(Given::Number).into_iter();
    let given = place.chain(voxel.map(|it| Given::Text(it.into())));
    Command::signature(name).unwrap().by_position(given.collect())
}

#[test]
fn what_is_set_by_name_is_described_by_it() {
    let mut room = Room::owned(0);
    for name in
        ["oak_stairs[facing=east]", "marble_ramp[facing=west,color=#ff0000]", "#123456", "air"]
    {
        room.act(0, call("set", Some(name)).unwrap()).unwrap();
        assert_eq!(room.act(0, call("describe", None).unwrap()), Ok(Answer::Text(name.into())));
    }
}

#[test]
fn a_wrong_name_is_refused_with_a_right_one() {
    let refusal = call("set", Some("oak_stiars")).unwrap_err();
    assert_eq!(refusal, r#"voxel: "oak_stiars" is not a block: did you mean oak_stairs?"#);
}
