//! The least ECOFF file that SimpleScalar loads: one text section and one data section.

use super::Architecture;

const TEXT_FLAGS: u64 = 0x20;
const DATA_FLAGS: u64 = 0x40;

/// A header of `size` bytes, from fields given as offset, length and value.
fn header(size: usize, fields: &[(usize, usize, u64)]) -> Vec<u8> {
    let mut bytes = vec![0; size];
    for &(at, length, value) in fields {
        bytes[at..at + length].copy_from_slice(&value.to_le_bytes()[..length]);
    }
    bytes
}

pub fn write(architecture: Architecture, text: &[u8], data: &[u8], zeros: u64) -> Vec<u8> {
    // The loader refuses an empty section.
    let data = if data.is_empty() { &[0; 8] } else { data };
    let word = architecture.word_size() as usize;
    let (file_size, optional_size, section_size) = architecture.either((24, 80, 64), (20, 56, 40));
    let (text_base, data_base) = (architecture.text_base(), architecture.data_base());

    let magic = architecture.either(0x183, 0x162);
    let file =
        header(file_size, &[(0, 2, magic), (2, 2, 2), (file_size - 4, 2, optional_size as u64)]);

    let layout = [text.len() as u64, data.len() as u64, zeros, text_base, text_base, data_base];
    let mut fields: Vec<_> = (1..).zip(layout).map(|(n, value)| (n * word, word, value)).collect();
    let global_pointer = (optional_size - word, word, data_base);
    fields.push(global_pointer);
    let optional = header(optional_size, &fields);

    let section = |name: &[u8; 8], address, size: usize, offset: usize, flags| {
        let fields = [
            (0, 8, u64::from_le_bytes(*name)),
            (8 + word, word, address),
            (8 + 2 * word, word, size as u64),
            (8 + 3 * word, word, offset as u64),
            (section_size - 4, 4, flags),
        ];
        header(section_size, &fields)
    };
    let text_at = file_size + optional_size + 2 * section_size;
    let text_header = section(b".text\0\0\0", text_base, text.len(), text_at, TEXT_FLAGS);
    let data_header =
        section(b".data\0\0\0", data_base, data.len(), text_at + text.len(), DATA_FLAGS);
    [&file, &optional, &text_header, &data_header, text, data].concat()
}
