//! An arithmetic boundary, shallow among many operations: the variable-length encoding of exactly
//! 2^21 is one byte short.

use crate::subject::subject;

fn put_varint(bytes: &mut Vec<u8>, mut value: u32) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

fn faulty_put_varint(bytes: &mut Vec<u8>, value: u32) {
    let length = match value {
        0..0x80 => 1,
        0x80..0x4000 => 2,
        // The fault.
        0x4000..=0x20_0000 => 3,
        0x20_0001..0x1000_0000 => 4,
        _ => 5,
    };
    bytes.extend((0..length).map(|index| {
        let continues = u8::from(index + 1 < length) << 7;
        (value >> (7 * index)) as u8 & 0x7f | continues
    }));
}

subject! {
    "encoder";
    model: Vec<u8>;
    real: Vec<u8> = Vec::new();

    op put_bool(value: bool) { model.push(value.into()) } == { real.push(value.into()) }
    op put_u8(value: u8) { model.push(value) } == { real.push(value) }
    op put_u16(value: u16)
        { model.extend(value.to_le_bytes()) } == { real.extend(value.to_le_bytes()) }
    op put_u32(value: u32)
        { model.extend(value.to_le_bytes()) } == { real.extend(value.to_le_bytes()) }
    op put_u64(value: u64)
        { model.extend(value.to_le_bytes()) } == { real.extend(value.to_le_bytes()) }
    op put_i32(value: i32)
        { model.extend(value.to_le_bytes()) } == { real.extend(value.to_le_bytes()) }
    op put_varint(value: u32) { put_varint(model, value) } == { faulty_put_varint(real, value) }
    op align()
        { model.resize(model.len().next_multiple_of(8), 0) }
        == { real.resize(real.len().next_multiple_of(8), 0) }
    op truncate(length: usize below (model.len() + 1))
        { model.truncate(length) } == { real.truncate(length) }
    op position() { model.len() } == { real.len() }
    op clear() { model.clear() } == { real.clear() }
    op finish() { std::mem::take(model) } == { std::mem::take(real) }

    measure len: usize { real.len() }
    witness { put_varint(1 << 21); finish(); }
}
