//! The terms of an EIO file, read as they are needed so that a trace of any length takes no memory.

use std::io::{BufRead, Read};

use crate::program::{LoadError, damaged, refused};

const SIGNATURE: &[u8] = b"/* This is a SimpleScalar EIO file - DO NOT MOVE OR EDIT THIS LINE! */";
const MAX_BLOB: u64 = 256 << 20;

pub struct Terms {
    stream: Box<dyn BufRead>,
    buffer: Box<[u8]>,
    position: usize,
    filled: usize,
    line: u64,
    blob: Vec<u8>,
}

impl Terms {
    pub fn new(mut stream: Box<dyn BufRead>) -> Result<Self, LoadError> {
        let mut first_line = Vec::new();
        stream.by_ref().take(SIGNATURE.len() as u64).read_to_end(&mut first_line)?;
        if first_line != SIGNATURE {
            return Err(refused(
                "starts with a comment, but not an EIO file's; if it is C, use `hashscalar cc` first",
            ));
        }
        let buffer = vec![0; 1 << 15].into();
        Ok(Self { stream, buffer, position: 0, filled: 0, line: 1, blob: Vec::new() })
    }

    pub fn is_at_end(&mut self) -> Result<bool, LoadError> {
        Ok(self.start_of_term()?.is_none())
    }

    pub fn open_list(&mut self) -> Result<(), LoadError> {
        self.expect(b'(')
    }

    pub fn close_list(&mut self) -> Result<(), LoadError> {
        self.expect(b')')
    }

    /// An integer or an address.
    pub fn number(&mut self) -> Result<u64, LoadError> {
        let is_negative = self.start_of_term()? == Some(b'-');
        self.position += usize::from(is_negative);
        let mut value = self.digits(10)?;
        if value == 0 && matches!(self.peek()?, Some(b'x' | b'X')) {
            self.position += 1;
            value = self.digits(16)?;
        }
        Ok(if is_negative { value.wrapping_neg() } else { value })
    }

    /// A list of exactly `count` numbers.
    pub fn numbers(&mut self, count: usize) -> Result<Vec<u64>, LoadError> {
        self.open_list()?;
        let numbers = (0..count).map(|_| self.number()).collect::<Result<_, _>>()?;
        self.close_list().map(|()| numbers)
    }

    /// An address and the bytes there.
    pub fn block(&mut self) -> Result<(u64, &[u8]), LoadError> {
        self.open_list()?;
        let address = self.number()?;
        self.read_blob()?;
        self.close_list().map(|()| (address, &self.blob[..]))
    }

    /// The next block of a list that has been opened, or `None` once the list is closed.
    pub fn next_block(&mut self) -> Result<Option<(u64, &[u8])>, LoadError> {
        if self.start_of_term()? == Some(b')') {
            self.close_list().map(|()| None)
        } else {
            self.block().map(Some)
        }
    }

    fn read_blob(&mut self) -> Result<(), LoadError> {
        self.expect(b'{')?;
        let length = self.number()?;
        if length > MAX_BLOB {
            return Err(self.expected(&format!("a block of at most {} MB", MAX_BLOB >> 20)));
        }
        self.expect(b'}')?;
        self.expect(b'<')?;
        self.blob.clear();
        while (self.blob.len() as u64) < length && self.start_of_term()? != Some(b'>') {
            let (Some(high), Some(low)) = (self.digit(16)?, self.digit(16)?) else {
                return Err(self.expected("two hexadecimal digits"));
            };
            self.blob.push(high << 4 | low);
        }
        self.blob.resize(length as usize, 0);
        self.expect(b'>')
    }

    fn digits(&mut self, radix: u8) -> Result<u64, LoadError> {
        let mut value = u64::from(self.digit(radix)?.ok_or_else(|| self.expected("a number"))?);
        while let Some(digit) = self.digit(radix)? {
            let next = value.checked_mul(radix.into()).and_then(|v| v.checked_add(digit.into()));
            value = next.ok_or_else(|| self.expected("a number of 64 bits"))?;
        }
        Ok(value)
    }

    #[inline(always)]
    fn digit(&mut self, radix: u8) -> Result<Option<u8>, LoadError> {
        let digit = self.peek()?.and_then(|byte| char::from(byte).to_digit(radix.into()));
        self.position += usize::from(digit.is_some());
        Ok(digit.map(|digit| digit as u8))
    }

    fn expect(&mut self, mark: u8) -> Result<(), LoadError> {
        if self.start_of_term()? != Some(mark) {
            return Err(self.expected(&format!("`{}`", char::from(mark))));
        }
        self.position += 1;
        Ok(())
    }

    /// Passes over space, commas and comments.
    #[inline(always)]
    fn start_of_term(&mut self) -> Result<Option<u8>, LoadError> {
        loop {
            match self.peek()? {
                Some(b'\n') => self.line += 1,
                Some(b' ' | b'\t' | b'\r' | b',') => {}
                Some(b'/') => self.reach_end_of_comment()?,
                other => return Ok(other),
            }
            self.position += 1;
        }
    }

    fn reach_end_of_comment(&mut self) -> Result<(), LoadError> {
        self.position += 1;
        if self.peek()? != Some(b'*') {
            return Err(self.expected("a comment"));
        }
        let mut follows_star = false;
        loop {
            self.position += 1;
            match self.peek()? {
                None => return Err(self.expected("the end of a comment")),
                Some(b'/') if follows_star => return Ok(()),
                Some(byte) => {
                    follows_star = byte == b'*';
                    self.line += u64::from(byte == b'\n');
                }
            }
        }
    }

    #[inline(always)]
    fn peek(&mut self) -> Result<Option<u8>, LoadError> {
        if self.position == self.filled {
            (self.position, self.filled) = (0, self.stream.read(&mut self.buffer)?);
        }
        Ok(self.buffer[..self.filled].get(self.position).copied())
    }

    #[cold]
    fn expected(&self, what: &str) -> LoadError {
        let at_end = if self.filled == 0 { ", where the file ends" } else { "" };
        damaged(format!("expected {what} on line {}{at_end}", self.line))
    }
}
