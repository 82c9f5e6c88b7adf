use super::*;

const NOW: Now = Now { ms: 0, unix_ms: 1_800_000_000_000 };

fn writer(number: u64) -> WriterId {
    WriterId(number << 20)
}

fn next(state: &mut u64, below: usize) -> usize {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    (*state >> 33) as usize % below
}

fn write(board: &mut Board, text: &str, seq: usize) -> Option<Post> {
    let Draft { bytes, .. } = board.write(text, NOW).unwrap()?;
    Some(Post { writer: WriterId(board.client << 11), seq: seq as u64, time: u64::MAX, bytes })
}

fn feed(board: &mut Board, posts: impl IntoIterator<Item = Post>) -> String {
    posts.into_iter().for_each(|post| board.add(post));
    while board.work() {}
    board.text()
}

fn read(posts: &[Post]) -> String {
    feed(&mut Board::new(writer(99)), posts.to_vec())
}

/// Three type at random, and now and then hear all that has been posted.
fn typing(seed: u64) -> Vec<Post> {
    let (mut state, mut posts) = (seed, Vec::<Post>::new());
    let mut boards = [1, 2, 3].map(|number| (Board::new(writer(number)), 0));
    for seq in 0..60 {
        let (board, heard) = &mut boards[next(&mut state, 3)];
        if next(&mut state, 3) == 0 {
            feed(board, posts[std::mem::replace(heard, posts.len())..].to_vec());
        }
        let mut text: Vec<char> = board.text().chars().collect();
        let start = next(&mut state, text.len() + 1);
        let end = (start + next(&mut state, 4)).min(text.len());
        text.splice(start..end, ["", "a", "é\n", "🏰🌲", "wall"][next(&mut state, 5)].chars());
        let text: String = text.into_iter().collect();
        posts.extend(write(board, &text, seq));
        assert_eq!(board.text(), text);
    }
    posts
}

#[test]
fn what_two_type_apart_is_all_kept() {
    let [mut ada, mut bo] = [1, 2].map(|number| Board::new(writer(number)));
    let first = write(&mut ada, "Rules:\r\n1. Be kind\r\n", 1).unwrap();
    feed(&mut bo, [first.clone()]);
    let ours = write(&mut ada, "Rules:\n1. Be kind\n2. No lava\n", 2).unwrap();
    let theirs = write(&mut bo, "Our rules:\n1. Be kind\n", 1).unwrap();
    let merged = "Our rules:\n1. Be kind\n2. No lava\n";
    assert_eq!(feed(&mut ada, [first, ours.clone(), theirs]), merged);
    assert_eq!(feed(&mut bo, [ours]), merged);
}

#[test]
fn posts_give_one_text_in_any_order() {
    for seed in 0..200 {
        let (mut posts, mut state) = (typing(seed), seed);
        let expected = read(&posts);
        (1..posts.len()).for_each(|at| posts.swap(at, next(&mut state, at + 1)));
        let mut board = Board::new(writer(99));
        let last = posts.iter().map(|post| feed(&mut board, [post.clone()])).last();
        assert_eq!([read(&posts), last.unwrap()], [expected.clone(), expected], "seed {seed}");
    }
}

#[test]
fn no_changed_post_harms_the_board_or_stops_it_taking_more() {
    for seed in 0..500 {
        let (mut posts, mut state) = (typing(seed % 50), seed);
        for _ in 0..6 {
            let index = next(&mut state, posts.len());
            let bytes = &mut posts[index].bytes;
            let at = next(&mut state, bytes.len());
            bytes[at] = [0xff, 0, bytes[at].wrapping_add(1), bytes[at].wrapping_sub(1)]
                [next(&mut state, 4)];
        }
        let mut board = Board::new(writer(7));
        feed(&mut board, posts.clone());
        posts.extend(write(&mut board, "Clean", 1));
        assert_eq!([board.text(), read(&posts)], ["Clean"; 2], "seed {seed}");
    }
}

#[test]
fn updates_that_would_harm_yrs_are_passed_over() {
    let mut ada = Board::new(writer(1));
    let first = write(&mut ada, "🏰", 1).unwrap();
    let (ours, theirs) = (client_of(writer(2)), ada.client);
    fn coded(value: impl Serialize) -> Vec<u8> {
        postcard::to_stdvec(&((0_u8, 0_u8), value)).unwrap()
    }
    let hostile = [
        coded(u32::MAX),
        coded((0_u8, u32::MAX)),
        coded((0_u8, 1_u8, theirs, 1_u8, 0_u8, u32::MAX)),
        // Half of the castle, something between its halves, and a string under Ada's client.
        coded((0_u8, 1_u8, theirs, 1_u8, 0_u8, 1_u8)),
        coded(([1_u8, 1], ours, [0_u8, 0x84], theirs, 0_u8, "x", 0_u8)),
        coded(([1_u8, 1], theirs, [2_u8, 0x84], theirs, 1_u8, "x", 0_u8)),
        // Another root, and a nested type.
        coded(([1_u8, 1], ours, [0_u8, 4, 1], "other", "x", 0_u8)),
        coded(([1_u8, 1], ours, [0_u8, 7, 1], ROOT, [0_u8, 0])),
    ];
    let post = |bytes| Post { writer: writer(2), seq: 1, time: 1, bytes };
    for bytes in hostile {
        assert_eq!(read(&[first.clone(), post(bytes)]), "🏰");
    }
    let sound = coded(([1_u8, 1], ours, [0_u8, 0x84], theirs, 1_u8, "x", 0_u8));
    assert_eq!(read(&[first, post(sound)]), "🏰x");
}

#[test]
fn a_flood_stops_at_the_end_of_its_page_and_the_next_writer_turns_that() {
    let (mut flooder, line) = (Board::new(writer(1)), |seq| format!("Spam {seq}"));
    let mut posts: Vec<Post> =
        (0..PAGE_POSTS_MAX + 100).filter_map(|seq| write(&mut flooder, &line(seq), seq)).collect();
    let mut ada = Board::new(writer(2));
    assert_eq!(feed(&mut ada, posts.clone()), line(PAGE_POSTS_MAX - 1));
    posts.insert(0, write(&mut ada, "Rules", 1).unwrap());

    let mut reader = Board::new(writer(3));
    assert_eq!(feed(&mut reader, posts), "Rules");
    assert_eq!(reader.page.posts, 1);
}

#[test]
fn too_long_a_text_is_refused_and_a_caret_keeps_its_place() {
    let long = "é".repeat(BOARD_CHARS_MAX + 1);
    let refusal = Board::new(writer(1)).write(&long, NOW).unwrap_err();
    assert_eq!(refusal, EditError::BoardTooLong(BOARD_CHARS_MAX + 1));
    let splice = Splice::between("a🏰b", "a🌲xb");
    assert_eq!(splice, Splice { start: 1, removed: 2, inserted: "🌲x" });
    assert_eq!([0, 1, 3, 4].map(|place| splice.moved(place)), [0, 1, 4, 5]);
}
