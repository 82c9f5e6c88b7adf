#!/usr/bin/env bash
# Shows that the simulator can fail: breaks a temporary copy of the code in five ways in turn,
# and succeeds only if each is caught.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../../.." && pwd)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
# Apart from the real build, which must never pick up broken code.
export CARGO_TARGET_DIR=$root/target/sabotage RUST_BACKTRACE=0

cd "$root"
tar -c --exclude crate/sync/fuzz Cargo.toml Cargo.lock crate signaling | tar -xm -C "$copy"
cd "$copy"

sabotage() {
    local name=$1 file=$2 right=$3 wrong=$4 source output
    source=$(<"$file")
    [[ $source == *"$right"* ]] || { echo "$name: $file no longer has: $right" && exit 1; }
    printf '%s\n' "${source%%"$right"*}$wrong${source#*"$right"}" >"$file"
    output=$(cargo test --package cairn-room --test simulator -- --nocapture every_seed 2>&1) || true
    printf '%s\n' "$source" >"$file"
    grep -q 'these seeds failed' <<<"$output" || { echo "$output"$'\n'"$name: NOT caught" && exit 1; }
    echo "$name: caught, as $(grep 'these seeds failed' <<<"$output")"
    grep -m1 -A1 'panicked at' <<<"$output" | tail -1 | cut -c1-120
}

# The vector is adopted when the later pages have not come.
sabotage "vector adoption" crate/sync/src/replication/snapshot.rs \
    '.next_page(&mut self.regions)' \
    '.next_page(&mut self.regions).filter(|_| self.total - self.regions.len() <= 64)'

# Of two writes at one time, the first to arrive wins.
sabotage "merge" crate/world/src/quadrant.rs \
    'cell > self.cell(index)' \
    'cell.stamp.time > self.cell(index).stamp.time'

# Air in a page does not remove the voxel that is there.
sabotage "removal" crate/world/src/quadrant.rs \
    'self.write(index, other.cell(index))' \
    '(other.cell(index).voxel != Voxel::AIR && self.write(index, other.cell(index)))'

# Format version 1's clock: a time is one more than the greatest that has been seen.
sabotage "the old counter" crate/sync/src/author/clock.rs \
    'self.followed.max(now.unix_ms.saturating_sub(1))' \
    'self.followed'

# Format version 1's confirmation: a store that has saved vouches for all that its vector covers.
# Under one seed in a hundred shows it, so 200 may all miss it.
CAIRN_SEEDS=0..600 sabotage "the old confirmation" crate/sync/src/store/mod.rs \
    'self.journal.saved().within(Range::up_to(source, last))' \
    '(self.is_saved()).then(|| Range::up_to(source, self.replica.vector().get(source))).into_iter()'
