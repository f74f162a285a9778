//! Recognises text that is too ordinary to be a secret.

use super::guess::names_a_secret;

/// A short word, such as `debug` or `Allow`.
pub fn is_plain_word(text: &str) -> bool {
    let is_one_case = text.bytes().skip(1).all(|it| it.is_ascii_lowercase())
        || text.bytes().all(|it| it.is_ascii_uppercase());
    text.len() <= 10
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && is_one_case
        && !names_a_secret(text)
}

/// A small number or a version, such as `512` or `v1.4.0`.
pub fn is_version(text: &str) -> bool {
    let is_small =
        |part: &str| (1..=5).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_digit());
    text.strip_prefix('v')
        .unwrap_or(text)
        .split('.')
        .all(is_small)
}

/// Words and small numbers with the usual marks between them, such as `shop/api:1.4.0`.
pub fn is_plain_text(text: &str) -> bool {
    let is_plain = |part: &str| part.len() <= 3 || is_version(part) || is_plain_word(part);
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_./:* ".contains(c))
        && text
            .split(|c: char| !c.is_ascii_alphanumeric())
            .all(is_plain)
}

/// A key as people write one, such as `readonlyRootFilesystem` or `S3_BUCKET`.
pub fn is_plain_key(text: &str) -> bool {
    text.len() <= 64
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./:".contains(c))
        && text.bytes().filter(u8::is_ascii_digit).count() <= 2
}
