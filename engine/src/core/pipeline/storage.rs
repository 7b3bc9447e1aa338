//! Queues and lists that the cycle loop indexes without bounds checks and fills without allocating.

use std::ops::{Index, IndexMut};

use bytemuck::Zeroable;

/// As many entries as a 16-bit index can reach, and more than any valid machine needs.
/// The host backs only the pages that are touched.
pub type Roomy<T> = [T; 1 << 16];

/// A first-in first-out queue whose entries keep their positions. Callers watch its length.
pub struct Queue<T> {
    entries: Box<Roomy<T>>,
    mask: u16,
    pub head: u32,
    pub tail: u32,
}

impl<T: Zeroable> Queue<T> {
    pub fn new(capacity: u32) -> Self {
        Self {
            entries: bytemuck::zeroed_box(),
            mask: (capacity.next_power_of_two() - 1) as u16,
            head: 0,
            tail: 0,
        }
    }
}

impl<T> Queue<T> {
    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.tail.wrapping_sub(self.head)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.head == self.tail
    }

    #[inline(always)]
    pub fn push(&mut self, value: T) {
        let tail = self.tail;
        self[tail] = value;
        self.tail = tail.wrapping_add(1);
    }

    #[inline(always)]
    pub fn drop_oldest(&mut self) {
        self.head = self.head.wrapping_add(1);
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.tail = self.head;
    }

    /// A number that no other position in use has.
    #[inline(always)]
    pub fn place(&self, position: u32) -> u16 {
        position as u16 & self.mask
    }

    /// The positions in use, oldest first.
    #[inline(always)]
    pub fn positions(&self) -> impl DoubleEndedIterator<Item = u32> + use<T> {
        let head = self.head;
        (0..self.len()).map(move |offset| head.wrapping_add(offset))
    }
}

impl<T> Index<u32> for Queue<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, position: u32) -> &T {
        &self.entries[usize::from(self.place(position))]
    }
}

impl<T> IndexMut<u32> for Queue<T> {
    #[inline(always)]
    fn index_mut(&mut self, position: u32) -> &mut T {
        &mut self.entries[usize::from(self.place(position))]
    }
}

pub struct Stack<T> {
    items: Box<Roomy<T>>,
    len: u16,
}

impl<T: Zeroable + Copy> Stack<T> {
    pub fn new() -> Self {
        Self { items: bytemuck::zeroed_box(), len: 0 }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &self.items[..usize::from(self.len)]
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.items[usize::from(self.len)] = item;
        self.len += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.items[usize::from(self.len)])
    }

    /// Pushes an item and lets it sink for as long as it `passes` the one below.
    #[inline(always)]
    pub fn sink(&mut self, item: T, passes: impl Fn(T) -> bool) {
        let mut place = usize::from(self.len);
        self.len += 1;
        while place > 0 && passes(self.items[place - 1]) {
            self.items[place] = self.items[place - 1];
            place -= 1;
        }
        self.items[place] = item;
    }

    #[inline(always)]
    pub fn retain(&mut self, keep: impl Fn(T) -> bool) {
        for index in 0..usize::from(std::mem::take(&mut self.len)) {
            let item = self.items[index];
            self.items[usize::from(self.len)] = item;
            self.len += u16::from(keep(item));
        }
    }
}
