//! Long speech goes to an engine in pieces, because engines hold a whole clip in memory. A piece
//! ends in a pause, where the jump from one clip to the next shows least.

use std::ops::Range;

use crate::units::FRAME_RATE;

const LONGEST: usize = 60 * FRAME_RATE as usize;
const SHORTEST: usize = 5 * FRAME_RATE as usize;
/// Frames on each side of a cut that should be quiet.
const CLEARANCE: usize = 4;

/// Ranges of frames that together cover `levels`.
pub fn cut(levels: &[f32]) -> Vec<Range<usize>> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    while levels.len() - start > LONGEST {
        let noise = |at: usize| levels[at - CLEARANCE..at + CLEARANCE].iter().sum::<f32>();
        let places = start + LONGEST / 2..=(start + LONGEST).min(levels.len() - SHORTEST);
        // Of equally quiet places the last is taken, for the fewest pieces.
        let end = places.rev().min_by(|&a, &b| noise(a).total_cmp(&noise(b)));
        let end = end.expect("half of the longest piece is more than the shortest");
        pieces.push(start..end);
        start = end;
    }
    pieces.push(start..levels.len());
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_cover_the_speech_and_end_in_pauses() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let mut levels = Vec::new();
            for _ in 0..random.usize(1..40) {
                levels.extend(vec![0.6; random.usize(10..300)]);
                levels.extend(vec![0.0; random.usize(8..20)]);
            }
            let pieces = cut(&levels);
            assert_eq!(pieces.len() == 1, levels.len() <= LONGEST);
            assert!(pieces.iter().cloned().flatten().eq(0..levels.len()));
            assert!(pieces.iter().all(|piece| piece.len() <= LONGEST));
            assert!(pieces[1..].iter().all(|p| levels[p.start] == 0.0 && p.len() >= SHORTEST));
        }
    }

    #[test]
    fn speech_without_a_pause_is_still_cut() {
        assert_eq!(cut(&[1.0; 3001]), [0..1500, 1500..2876, 2876..3001]);
    }
}
