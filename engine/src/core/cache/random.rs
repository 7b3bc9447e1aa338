//! The GNU C library's `random()`, from which all caches with random replacement draw.

const LONG_LAG: usize = 31;
const SHORT_LAG: usize = 3;

pub struct Random {
    /// The latest terms of the sequence, with term `i` at `i % LONG_LAG`.
    terms: [u32; LONG_LAG],
    next: usize,
}

impl Random {
    pub fn new(seed: i32) -> Self {
        let mut terms = [seed as u32; LONG_LAG];
        for i in 1..LONG_LAG {
            terms[i] = (16807 * i64::from(terms[i - 1] as i32)).rem_euclid(i32::MAX.into()) as u32;
        }
        // Terms 31 to 33 repeat the first three, and the library discards all before term 344.
        let mut random = Self { terms, next: SHORT_LAG };
        for _ in 34..344 {
            random.draw();
        }
        random
    }

    pub fn draw(&mut self) -> u32 {
        let term = self.terms[self.next]
            .wrapping_add(self.terms[(self.next + LONG_LAG - SHORT_LAG) % LONG_LAG]);
        self.terms[self.next] = term;
        self.next = (self.next + 1) % LONG_LAG;
        term / 2
    }
}
