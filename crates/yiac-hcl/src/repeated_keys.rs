//! The engine lets an object repeat a key, and our parser does not. It takes another spelling of the key for a new one.

use hcl_edit::Ident;
use hcl_edit::structure::Body;

use crate::is_word_char;

/// Each repeat costs another parse of the file.
const MAX_REPEATS: usize = 32;

/// Parses `text` with both values of each repeated key. If that fails, gives the offset of the fault.
pub(crate) fn parse(text: &str) -> Result<Body, usize> {
    let parse = |text: &str| text.parse::<Body>().map_err(|it| it.location().offset());
    let mut at = match parse(text) {
        Ok(body) => return Ok(body),
        Err(at) => at,
    };
    let mut text = text.to_owned();
    for _ in 0..MAX_REPEATS {
        let spelling = text.get(at..).and_then(respelled).ok_or(at)?;
        let end = at + spelling.len();
        text.replace_range(at..end, &spelling);
        match parse(&text) {
            Ok(body) => return Ok(body),
            Err(next) if next >= end => at = next,
            Err(_) => break,
        }
    }
    Err(at)
}

/// `"a"=` for text that begins `a = `, `a=` for `"a" = `, and `("a.b")=` for `"a.b" = `.
/// The length is the same, so all else keeps its offset.
fn respelled(text: &str) -> Option<String> {
    let (key, spelling) = match text.strip_prefix('"') {
        Some(rest) => {
            let key = &text[..rest.find('"')? + 2];
            match Ident::try_new(key.trim_matches('"')) {
                Ok(name) => (key, format!("{}=", name.as_str())),
                Err(_) => (key, format!("({key})=")),
            }
        }
        None => {
            let key = text.split(|c| !is_word_char(c)).next()?;
            (key, format!("\"{key}\"="))
        }
    };
    let value = text[key.len()..].trim_start_matches(' ');
    let value = value.strip_prefix(['=', ':'])?.trim_start_matches(' ');
    let spare = (text.len() - value.len()).checked_sub(spelling.len())?;
    Some(spelling + &" ".repeat(spare))
}
