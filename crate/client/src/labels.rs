//! Where names go on the screen, so that none covers another.

use glam::Vec2;

/// A label's lower left corner, and its size.
pub type Rectangle = (Vec2, Vec2);

/// The corner for one more label, if it gets a place. A few friends' labels go above each other,
/// but a crowd's would fill the sky.
pub fn place((mut corner, size): Rectangle, taken: &[Rectangle], is_crowd: bool) -> Option<Vec2> {
    while let Some((other, other_size)) = taken.iter().find(|&&(other, other_size)| {
        corner.cmplt(other + other_size).all() && other.cmplt(corner + size).all()
    }) {
        if is_crowd {
            return None;
        }
        corner.y = other.y + other_size.y;
    }
    Some(corner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_covered_label_is_lifted_among_friends_and_left_out_in_a_crowd() {
        let at = |x, y| (Vec2::new(x, y), Vec2::new(100.0, 20.0));
        let taken = [at(30.0, 20.0), at(0.0, 0.0)];
        assert_eq!(place(at(60.0, -5.0), &taken, false), Some(Vec2::new(60.0, 40.0)));
        assert_eq!(place(at(60.0, -5.0), &taken, true), None);
        assert_eq!(place(at(100.0, 0.0), &taken, true), Some(Vec2::new(100.0, 0.0)));
    }
}
