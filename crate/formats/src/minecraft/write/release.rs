//! Which Minecraft a file is written for. WorldEdit brings an old file up to date, but cannot take
//! a new one back, so it is the oldest that has all the file's blocks.

/// A release of Java Edition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release {
    pub name: &'static str,
    pub data_version: i32,
    /// Parts of the names of the blocks that it added or changed. `^` is the start of a name.
    added: &'static str,
}

const RELEASES: [Release; 6] = [
    Release::new("1.21.1", 3955, ""),
    Release::new("1.21.4", 4189, "pale_ resin eyeblossom"),
    Release::new(
        "1.21.5",
        4325,
        "^bush firefly_ cactus_flower leaf_litter dry_grass ^test_ wildflowers creaking_",
    ),
    Release::new("1.21.8", 4440, "dried_ghast"),
    Release::new(
        "1.21.9",
        4554,
        "_shelf copper_bars copper_chain copper_chest copper_golem copper_lantern copper_torch \
         copper_wall_torch _lightning_rod",
    ),
    Release::new("26.1", 4786, "golden_dandelion"),
];

impl Release {
    pub const OLDEST: Self = RELEASES[0];

    const fn new(name: &'static str, data_version: i32, added: &'static str) -> Self {
        Self { name, data_version, added }
    }

    /// The oldest that has all these blocks.
    pub fn with<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<_> = names.into_iter().map(|name| format!("^{name}")).collect();
        let is_needed =
            |it: &Self| it.added.split(' ').any(|part| names.iter().any(|it| it.contains(part)));
        RELEASES.into_iter().rfind(is_needed).unwrap_or(Self::OLDEST)
    }

    /// What it calls a block.
    pub fn name_of(self, name: &str) -> &str {
        if name == "iron_chain" && self.data_version < 4554 { "chain" } else { name }
    }
}
