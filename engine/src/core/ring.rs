//! Storage addressed by ever-growing positions.

use std::ops::{Index, IndexMut};

/// A power-of-two array in which a position wraps around.
pub struct Ring<T>(Box<[T]>);

impl<T: Clone + Default> Ring<T> {
    pub fn new(at_least: u32) -> Self {
        Self(vec![T::default(); at_least.next_power_of_two() as usize].into())
    }
}

impl<T> Ring<T> {
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Index<u32> for Ring<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, position: u32) -> &T {
        &self.0[position as usize & self.0.len().wrapping_sub(1)]
    }
}

impl<T> IndexMut<u32> for Ring<T> {
    #[inline(always)]
    fn index_mut(&mut self, position: u32) -> &mut T {
        &mut self.0[position as usize & self.0.len().wrapping_sub(1)]
    }
}

/// A first-in first-out queue whose entries keep their positions. Callers watch its length.
pub struct Queue<T> {
    ring: Ring<T>,
    pub head: u32,
    pub tail: u32,
}

impl<T: Clone + Default> Queue<T> {
    pub fn new(capacity: u32) -> Self {
        Self { ring: Ring::new(capacity), head: 0, tail: 0 }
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
        self.ring[self.tail] = value;
        self.tail = self.tail.wrapping_add(1);
    }

    #[inline(always)]
    pub fn drop_oldest(&mut self) {
        self.head = self.head.wrapping_add(1);
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.tail = self.head;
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
        &self.ring[position]
    }
}

impl<T> IndexMut<u32> for Queue<T> {
    #[inline(always)]
    fn index_mut(&mut self, position: u32) -> &mut T {
        &mut self.ring[position]
    }
}
