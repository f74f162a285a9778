//! Reads the text of a YAML scalar as a number or a boolean.

use serde_json::Number;

use crate::Data;

/// A plain scalar of no declared type keeps its text wherever a number or a boolean would alter it.
pub(super) fn untyped(text: &str) -> Data {
    match (text, number(text)) {
        ("true", _) => Data::Bool(true),
        ("false", _) => Data::Bool(false),
        (_, Some(number))
            if number.to_string() == text && !text.ends_with(".0") && !text.contains('e') =>
        {
            Data::Number(number)
        }
        _ => Data::Text(text.to_owned()),
    }
}

/// A number with a point or an exponent, as JSON writes it, whose digits a float can hold.
pub(super) fn decimal(text: &str) -> Option<Number> {
    let mantissa = text.split(['e', 'E']).next()?;
    let digits = mantissa
        .trim_start_matches(['-', '0', '.'])
        .bytes()
        .filter(u8::is_ascii_digit)
        .count();
    let value = text.parse::<Number>().ok()?.as_f64()?;
    Number::from_f64(value)
        .filter(|_| text.contains(['.', 'e', 'E']) && digits <= f64::DIGITS as usize)
}

pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

pub(super) fn number(text: &str) -> Option<Number> {
    let radix = |prefix, radix| {
        u64::from_str_radix(text.strip_prefix(prefix)?, radix)
            .ok()
            .map(Number::from)
    };
    (text.parse::<i64>().ok().map(Number::from))
        .or_else(|| text.parse::<u64>().ok().map(Number::from))
        .or_else(|| radix("0x", 16).or_else(|| radix("0o", 8)))
        .or_else(|| {
            Number::from_f64(
                text.parse()
                    .ok()
                    .filter(|_| text.contains(['.', 'e', 'E']))?,
            )
        })
}
