//! Draws a room from a seed: who is in it, on which stores, and who reaches whom.

use cairn_sync::Keeping;

use crate::support::{Access, Room};

/// All its tabs are closed. The first is an editor's.
pub fn draw(seed: u64) -> Room {
    let mut room = Room::new(seed);
    let count = match room.random.below(100) {
        0..85 => room.random.within(2..7),
        85..98 => room.random.within(7..17),
        _ => room.random.within(17..65),
    } as usize;
    let budgets = [Keeping::Cached(500), Keeping::Cached(5000), room.budgets.history];
    room.budgets.history = room.random.pick(&budgets);
    // From no region at all to a few, so that coding races with edits, snapshots and crashes.
    room.budgets.cache_bytes = [0, 20_000, room.budgets.cache_bytes][seed as usize % 3];
    let mut editors = vec![room.add(Access::Edit)];
    for _ in 1..count {
        let tab = add(&mut room);
        // A tree through editors, from a chain to a star, keeps the room in one piece.
        let parents = [editors[0], editors[editors.len() - 1], room.random.pick(&editors)];
        room.edges.insert((parents[(seed % 3) as usize], tab));
        // A bot whose memory is full of history fetches no more, so it cannot be the only bridge.
        let it = &room.tabs[tab];
        let may_be_sated = it.is_storeless && room.budgets.history != budgets[2];
        editors.extend((it.access == Access::Edit && !may_be_sated).then_some(tab));
    }
    for _ in 0..room.random.pick(&[0, count / 2, 3 * count]) {
        let (a, b) = (room.random.below(count), room.random.below(count));
        room.edges.extend((a != b).then_some((a.min(b), a.max(b))));
    }
    // An owned room's viewers get less, which the run of members checks.
    if room.tabs.iter().all(|tab| tab.access == Access::Edit) && !seed.is_multiple_of(4) {
        room.give_owner();
    }
    for tab in 0..count {
        room.tabs[tab].slice = room.random.pick(&[1, 4, 64]);
        room.close(tab);
    }
    room
}

pub fn print(room: &Room) {
    for (tab, it) in room.tabs.iter().enumerate() {
        let place = if it.is_storeless { "no store".into() } else { format!("store {}", it.store) };
        let history = it.keeping.unwrap_or(room.budgets.history);
        println!("tab {tab}: {:?}, {place}, {history:?}, to {:?}", it.access, room.neighbours(tab));
    }
}

fn add(room: &mut Room) -> usize {
    let access = if room.random.percent(20) { Access::View } else { Access::Edit };
    let twin = &room.tabs[room.random.below(room.tabs.len())];
    let is_alike = twin.access == access && twin.keeping.is_none();
    match room.random.below(100) {
        0..15 => room.add_keeper(access),
        // A keeper whose host has set a budget.
        15..20 if access == Access::Edit => {
            let tab = room.add(access);
            room.tabs[tab].keeping = Some(Keeping::Latest(2000));
            tab
        }
        20..35 if access == Access::Edit => room.add_bot(),
        35..65 if is_alike => room.add_on(twin.store, access),
        _ => room.add(access),
    }
}
