//! The arguments and environment that a program finds above its stack pointer.

use super::{Launch, LoadError, refused};

/// The count, the two lists of `word`-byte pointers, the `extra` words and then the strings, as
/// they lie from `address` upward.
pub fn image(launch: &Launch, address: u64, word: usize, extra: &[u64]) -> Vec<u8> {
    let lists = [&launch.arguments, &launch.environment];
    let pointers: usize = lists.iter().map(|list| list.len() + 1).sum();
    let strings_address = address + (word * (1 + pointers + extra.len())) as u64;
    let (mut words, mut strings) = (vec![launch.arguments.len() as u64], Vec::new());
    for list in lists {
        for string in list {
            words.push(strings_address + strings.len() as u64);
            strings.extend(string.iter().chain(&[0]));
        }
        words.push(0);
    }
    let words =
        words.iter().chain(extra).flat_map(|value| value.to_le_bytes().into_iter().take(word));
    words.chain(strings).collect()
}

pub fn check_fits(image: &[u8], room: u64) -> Result<(), LoadError> {
    let size = image.len() as u64;
    if size <= room {
        return Ok(());
    }
    Err(refused(format!("has room for {room} bytes of arguments and environment, not {size}")))
}
