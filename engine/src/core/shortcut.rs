//! A common case of a request, spelt out in steps so small that generated code can take them.

/// If the conditions hold, a request has the answer foreseen and makes only these changes.
/// What is referred to stays where it is for the life of the hardware.
pub struct Shortcut<'a, const CONDITIONS: usize, const CHANGES: usize> {
    pub conditions: [Option<Condition<'a>>; CONDITIONS],
    pub changes: [Option<Change<'a>>; CHANGES],
}

/// Rings have a power of two of entries, and a position in one wraps around.
pub enum Condition<'a> {
    Equal(&'a u64, u64),
    Unequal(&'a u64, u64),
    Unset(&'a bool),
    /// This cycle is not later than that of the request.
    Past(&'a u64),
    /// Whether a counter has reached a level.
    Reached {
        counter: &'a u8,
        level: u8,
        has: bool,
    },
    OnTop {
        top: &'a u32,
        ring: &'a [u64],
        value: u64,
    },
}

pub enum Change<'a> {
    Count(&'a u64),
    Set(&'a u64, u64),
    /// Stores the cycle that comes this long after the request's.
    Schedule(&'a u64, u16),
    /// Stores the next tick of the filters' clock.
    Stamp(&'a u64),
    /// Copies a value into a ring, at the lookup's number.
    Save(&'a u32, &'a [u32]),
    /// Moves a counter by one, but not below 0 or above `top`.
    Train {
        counter: &'a u8,
        up: bool,
        top: u8,
    },
    Push {
        top: &'a u32,
        ring: &'a [u64],
        value: u64,
    },
    Pop {
        top: &'a u32,
    },
}
