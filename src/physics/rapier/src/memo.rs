//! The latest answers of a pure function.

/// A question has one place in the table, and takes it from whichever had it.
pub struct Memo<const WORDS: usize, Answer> {
    places: Vec<Option<([u32; WORDS], Answer)>>,
}

impl<const WORDS: usize, Answer> Default for Memo<WORDS, Answer> {
    fn default() -> Self {
        Self { places: Vec::new() }
    }
}

impl<const WORDS: usize, Answer: Copy> Memo<WORDS, Answer> {
    /// Makes at least `count` places, and at least one. It must come before the first `recall`.
    pub fn reserve(&mut self, count: usize) {
        if self.places.len() < count.max(1) {
            self.places.resize(count.next_power_of_two(), None);
        }
    }

    pub fn recall(&mut self, question: [u32; WORDS], work_out: impl FnOnce() -> Answer) -> Answer {
        let mix = |hash: u64, word: &u32| hash.rotate_left(5) ^ u64::from(*word);
        let hash = question
            .iter()
            .fold(0, mix)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let at = ((hash >> 32) * self.places.len() as u64) >> 32;
        match &mut self.places[at as usize] {
            Some((asked, answer)) if *asked == question => *answer,
            place => place.insert((question, work_out())).1,
        }
    }
}
