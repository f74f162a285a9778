//! Cuts entries out of a protocol buffer's maps, and leaves every other byte as it is.

use std::collections::HashSet;

/// Keeps, in each of the map `fields`, only the entries whose key is `wanted`. `None` for any other kind of message.
pub(super) fn entries(
    mut message: &[u8],
    fields: &[usize],
    wanted: &HashSet<Vec<u8>>,
) -> Option<Vec<u8>> {
    let mut kept = Vec::new();
    while !message.is_empty() {
        let (number, content, rest) = field(message)?;
        if !fields.contains(&number) || wanted.contains(field(content).filter(|key| key.0 == 1)?.1)
        {
            kept.extend(&message[..message.len() - rest.len()]);
        }
        message = rest;
    }
    Some(kept)
}

/// The number and content of the first field, which must be of the kind that has a length, and what follows it.
fn field(bytes: &[u8]) -> Option<(usize, &[u8], &[u8])> {
    let (tag, rest) = varint(bytes).filter(|(tag, _)| tag & 7 == 2)?;
    let (length, rest) = varint(rest)?;
    rest.split_at_checked(length)
        .map(|(content, rest)| (tag >> 3, content, rest))
}

fn varint(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (digits, rest) =
        bytes.split_at(1 + bytes.iter().take(5).position(|byte| byte & 0x80 == 0)?);
    Some((
        digits
            .iter()
            .rev()
            .fold(0, |value, byte| value << 7 | usize::from(byte & 0x7f)),
        rest,
    ))
}
