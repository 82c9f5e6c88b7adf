//! The sky and its light at each time of day. Time stands still, so an idle page draws nothing.

use glam::{Mat4, Vec3, Vec4};

/// The colours of a moment, each `0xRRGGBB`: the zenith, the horizon, the sky below that, the glow
/// around the sun or the moon, their light, and that of the sky against the day's.
type Palette = [u32; 6];

const DAY: Palette = [0x3d_80e6, 0xcc_e6fa, 0x8c_b5e6, 0xff_f5db, 0xa3_803b, 0xff_ffff];
const GOLDEN: Palette = [0x48_78cc, 0xf0_dcc4, 0x90_a4cc, 0xff_d898, 0xd0_8030, 0xec_e0dc];
const DUSK: Palette = [0x38_4890, 0xec_a884, 0x68_6494, 0xff_9c50, 0xb0_5020, 0xb8_a0ac];
const TWILIGHT: Palette = [0x18_2050, 0x6c_5478, 0x2c_3058, 0x90_5860, 0, 0x78_749c];
const NIGHT: Palette = [0x06_0a20, 0x1c_2848, 0x10_1830, 0x38_4870, 0x1c_2430, 0x58_6890];
/// By hours from noon, either way.
const MOMENTS: [(f32, Palette); 5] =
    [(3.5, DAY), (5.0, GOLDEN), (6.0, DUSK), (7.0, TWILIGHT), (8.0, NIGHT)];
/// Hours from noon at which the moon takes over.
const MOONRISE: f32 = 7.0;

/// How a frame is lit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daylight {
    /// Toward the sun or the moon, with a height of 1. It moves in quarters, since simple ratios
    /// keep the edges of shadows straight in the shadow map.
    pub slant: Vec3,
    /// Toward its disc, which sinks lower than its light does.
    disc: Vec3,
    colours: [Vec3; 6],
    /// From 0 by day to 1 in full darkness.
    night: f32,
    is_moon: bool,
}

fn colour(rgb: u32) -> Vec3 {
    let [_, channels @ ..] = rgb.to_be_bytes();
    Vec3::from(channels.map(f32::from)) / 255.0
}

impl Daylight {
    /// At a time in minutes from midnight.
    pub fn at(minutes: u16) -> Self {
        let from_noon = f32::from(minutes % (24 * 60)) / 60.0 - 12.0;
        let hours = from_noon.abs();
        let next = MOMENTS.iter().position(|it| it.0 > hours).unwrap_or(MOMENTS.len() - 1).max(1);
        let ((start, early), (end, late)) = (MOMENTS[next - 1], MOMENTS[next]);
        let share = ((hours - start) / (end - start)).clamp(0.0, 1.0);

        // Both rise in the east, and are overhead in the middle of their time.
        let is_moon = hours >= MOONRISE;
        let westward = if is_moon { from_noon - 12_f32.copysign(from_noon) } else { from_noon };
        let (run, rise) = (westward * 15.0).to_radians().sin_cos();
        let lean = (run / rise.max(0.01)).clamp(-2.5, 2.5);
        Self {
            slant: Vec3::new((-lean * 4.0).round() / 4.0, 1.0, 0.5),
            disc: Vec3::new(-run, rise + 0.06 * (1.0 - rise), 0.5 * rise.max(0.7)).normalize(),
            colours: std::array::from_fn(|it| colour(early[it]).lerp(colour(late[it]), share)),
            night: ((hours - 6.4) / 1.4).clamp(0.0, 1.0),
            is_moon,
        }
    }

    /// As seen from within a liquid of the colour `0xRRGGBB`.
    pub fn under(mut self, rgb: u32) -> Self {
        let murk = colour(rgb) * self.colours[5];
        let colours = [murk.lerp(self.colours[1], 0.4), murk * 0.8, murk * 0.4, murk];
        self.colours[..4].copy_from_slice(&colours);
        Self { night: 0.0, ..self }
    }

    /// As `u_day` in `common.glsl`.
    pub fn uniforms(&self) -> [Mat4; 2] {
        let [zenith, horizon, nadir, glow, sun, sky] = self.colours.map(|it| it.extend(0.0));
        let state = Vec4::new(self.night, f32::from(self.is_moon), 0.0, 0.0);
        [
            Mat4::from_cols(zenith, horizon, nadir, glow),
            Mat4::from_cols(sun, sky, self.disc.extend(0.0), state),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_crosses_from_east_to_west_and_no_minute_jumps() {
        let slants = [9, 12, 15].map(|hour| Daylight::at(hour * 60).slant.x);
        assert_eq!(slants, [1.0, 0.0, -1.0]);
        for minute in 0..24 * 60 {
            let [now, next] = [minute, minute + 1].map(Daylight::at);
            let steps = now.colours.iter().zip(next.colours).map(|(a, b)| a.distance(b));
            assert!(steps.fold(0.0, f32::max) < 0.02, "at minute {minute}");
            let is_handover = now.is_moon != next.is_moon;
            assert!(!is_handover || now.colours[4].length() < 0.02, "shadows jump at {minute}");
        }
    }
}
