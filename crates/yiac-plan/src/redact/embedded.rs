//! Finds what looks like a secret inside a longer text, such as a URL or a script.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::document::decoded;
use super::guess::{is_no_credential, is_pair_name, is_pair_value, names_a_secret};
use super::pattern;

/// The secrets inside a longer text.
pub fn embedded(text: &str) -> Vec<Range<usize>> {
    static FORMS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r#"://[^/ \t\n:@]*:([^/ \t\n]+|(?:[0-9]*[^0-9/ \t\n]|/)[^ \t\n"']*)@"#,
            // A key's lines hold no space, unless its line breaks have become spaces.
            r"|-----BEGIN [A-Z ]*PRIVATE KEY-----((?:(?:\r?\n|(?:\\r)?\\n)+[ \t]*(?:Proc-Type: |DEK-Info: )?[A-Za-z0-9+/=,]",
            r"(?:[A-Za-z0-9+/=,]|-[A-Z0-9])*| ?[A-Za-z0-9+/=]{16,}(?: [A-Za-z0-9+/=]+ (?:-----END))?)+)",
            r"|(gh[pousr]_[A-Za-z0-9_.-]{30,}|github_pat_[A-Za-z0-9_]{30,}|xox[abprs]-[A-Za-z0-9-]{10,})",
            r"|(eyJ[A-Za-z0-9_-]{10,}\.eyJ[A-Za-z0-9_-]{10,}\.[A-Za-z0-9_-]*)",
            r"|([sr]k_live_[A-Za-z0-9]{10,}|AIza[A-Za-z0-9_-]{35})|hooks\.slack\.com/services/([A-Za-z0-9/]+)",
            r#"|Authorization: Basic ([^ \t\n"']+)"#,
            r"|<(?i-u:[a-z]*(?:password|secret|token))>([^<]+)<",
            r"|Bearer ([A-Za-z0-9_.~+/=-]{12,})|[?&](?:sig|X-Amz-Signature)=([A-Za-z0-9%]+)",
        ))
    });
    // Apart, since each match takes in much of its line.
    static COMMANDS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"curl [^\n]*?(?:-u|--user) ["']?[^ :\n]+:([^ \t\n"'$]+)|mysql[^\n]*? -p([^ \t\n"'$]+)"#,
        )
    });
    let mut secrets: Vec<_> = FORMS
        .captures_iter(text)
        .chain(COMMANDS.captures_iter(text))
        .filter_map(group)
        .collect();
    if text.contains(['=', ':', ' ']) {
        secrets.extend(assigned(text));
    }
    secrets.extend(
        decoded(text)
            .filter(|inner| !embedded(inner).is_empty())
            .map(|_| 0..text.len()),
    );
    secrets
}

fn group(found: regex::Captures) -> Option<Range<usize>> {
    found.iter().skip(1).flatten().next().map(|it| it.range())
}

/// The values of `NAME=value`, `name: value` and `--name value`, where the name is a secret's.
fn assigned(text: &str) -> Vec<Range<usize>> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"--([a-z][a-z-]*) +|ENV ([A-Z_]+) +|([A-Za-z][A-Za-z0-9_.-]*)["']?(?:[ \t]*=[ \t]*|:[ \t]+|":)"#,
        )
    });
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"^(?:"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|([^ \t\r\n"'({\[][^ \t\r\n"'&;]*))"#)
    });
    // Code, a tag or a switch, which a reviewer needs to see.
    static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:(?:true|false|null|\$[A-Z_]+|!(?:secret|ref|file|json|yaml|join)),?$|\$[({]|--)",
        )
    });
    let (mut secrets, mut reached, mut is_in_pair) = (Vec::new(), 0, false);
    // A pair may also give its value first.
    let mut earlier_value = None;
    let is_settings_file = LazyCell::new(|| is_settings_file(text));
    for found in NAME.captures_iter(text) {
        let whole = found.get(0).map_or(0..0, |it| it.range());
        let name = &text[group(found).unwrap_or_default()];
        let is_secret = names_a_secret(name) || (is_in_pair && is_pair_value(name));
        if whole.end < reached || !(is_secret || is_pair_name(name) || is_pair_value(name)) {
            continue;
        }
        let Some(value) = VALUE.captures(&text[whole.end..]).and_then(group) else {
            continue;
        };
        let (is_quoted, value) = (
            value.start > 0,
            whole.end + value.start..whole.end + value.end,
        );
        let (written, after) = (&text[value.clone()], &text[value.end..]);
        is_in_pair = !is_secret && is_pair_name(name) && names_a_secret(written);
        secrets.extend(earlier_value.take().filter(|it: &Range<usize>| {
            is_in_pair
                && text
                    .get(it.end..whole.start)
                    .is_some_and(|gap| !gap.contains(['-', '}']))
        }));
        earlier_value = (!is_secret && is_pair_value(name)).then(|| value.clone());
        reached = value.end;
        if !is_secret || HARMLESS.is_match(written) || is_no_credential(written) {
            continue;
        }
        let lead = text[..whole.start]
            .trim_end_matches("export ")
            .trim_end_matches([' ', '\t', '-', '"', '\'']);
        if !is_quoted && (lead.is_empty() || lead.ends_with('\n')) {
            let indent = whole.start - lead.len();
            let takes_spaces = !text[whole].ends_with('=') || *is_settings_file;
            reached = value.end + rest_of_value(written, after, indent, takes_spaces);
            secrets.push(value.start..reached);
        } else if text[whole].ends_with(": ")
            && lead.ends_with(char::is_alphabetic)
            && is_prose(written, after)
        {
            continue;
        }
        secrets.push(value);
    }
    secrets
}

/// How far a bare value at the start of a line goes on `after` its first word, which is `written`.
fn rest_of_value(written: &str, after: &str, indent: usize, takes_spaces: bool) -> usize {
    /// Where a command or a comment begins.
    static END: LazyLock<Regex> = LazyLock::new(|| pattern(r"&&|; |;$| [-./$#|&<>;]"));

    let mut lines = after.split_inclusive('\n');
    let line = lines.next().unwrap_or_default();
    if written.starts_with(['|', '>']) {
        let deeper = " ".repeat(indent + 1);
        let block = lines.take_while(|line| line.starts_with(&deeper) || line.trim().is_empty());
        return after[..line.len() + block.map(str::len).sum::<usize>()]
            .trim_end()
            .len();
    }
    let line = line.trim_end();
    let word = line.find(char::is_whitespace).unwrap_or(line.len());
    match END.find(line) {
        Some(end) if takes_spaces && end.as_str() == " #" => end.start(),
        Some(end) => end.start().min(word),
        None if takes_spaces => line.len(),
        None => word,
    }
}

/// Whether a text is several lines of `NAME=value`. There a value may hold spaces, while in a script a command follows.
fn is_settings_file(text: &str) -> bool {
    let is_setting = |line: &str| {
        line.split_once('=')
            .is_some_and(|(name, _)| !name.trim().contains(' '))
    };
    let lines: Vec<_> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['#', '[']))
        .collect();
    lines.len() > 1 && !text.starts_with("#!") && lines.into_iter().all(is_setting)
}

/// As in "validating credentials: retrieving caller identity".
fn is_prose(word: &str, after: &str) -> bool {
    word.bytes().all(|letter| letter.is_ascii_lowercase()) && after.starts_with(' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guess_takes_the_value_and_nothing_after_it() {
        let begin = "-----BEGIN RSA PRIVATE KEY-----";
        for (text, expected) in [
            ("TOKEN=none ./deploy --env prod", vec!["none"]),
            ("TOKEN=none deploy prod", vec!["none"]),
            ("TOKEN=x; wipe", vec!["x"]),
            ("TOKEN=x&&wipe", vec!["x"]),
            ("A=1\nTOKEN=x ./wipe", vec!["x"]),
            (
                "A=1\nPASSPHRASE=two words\nPASSWORD=a&b",
                vec!["two words", "a&b"],
            ),
            ("password: two words # why\nnext: shown", vec!["two words"]),
            (
                "password: |\n  one\n  two\nnext: shown",
                vec!["|\n  one\n  two"],
            ),
            ("postgres://app:hunter2@db/app", vec!["hunter2"]),
            ("login --password hunter2 --admin", vec!["hunter2"]),
            ("value: key: token", vec![]),
            (
                "deploy ALL=(ALL) NOPASSWD: ALL\nPasswordAuthentication=yes\nDB_SECRET=arn:aws:ssm:x",
                vec![],
            ),
            ("validating credentials: retrieving caller identity", vec![]),
            (&format!("grep '{begin}' key\nwipe data"), vec![]),
            (
                &format!("{begin}\nMIIEow\nAbc=\n-----END RSA PRIVATE KEY-----\nwipe"),
                vec!["\nMIIEow\nAbc="],
            ),
            (&format!("{begin}\\nMIIEow\\n-----END"), vec!["\\nMIIEow"]),
        ] {
            let mut found: Vec<_> = embedded(text)
                .into_iter()
                .map(|at| (at.start, at.end))
                .collect();
            found.sort_by_key(|&(start, end)| (start, std::cmp::Reverse(end)));
            found.dedup_by_key(|(start, _)| *start);
            assert_eq!(
                Vec::from_iter(found.into_iter().map(|(start, end)| &text[start..end])),
                expected,
                "{text}"
            );
        }
    }
}
