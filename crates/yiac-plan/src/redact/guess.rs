//! Recognises secrets that nobody marked, by their name or their form.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::document::decoded;

const SECRET_WORDS: &str = "apikey credential credentials passphrase passwords psk secrets";
/// These also count at the end of a word, as in `PGPASSWORD`.
const SECRET_ENDINGS: &str = "pass passwd password pwd secret token";
/// Words that make `key` a secret.
const KEY_KINDS: &str =
    "access account api app auth encryption license master private shared signing";
/// A name that ends like this describes a secret, and does not hold one.
const DESCRIPTIONS: &str = "age algorithm arn arns at audience authentication count date days description duration enabled endpoint \
    expiration expiry file format from hours id ids interval issuer length lifetime limit method minutes mode name names \
    path permissions policy prevention protection provider ref region required rotation scanning schedule scope scopes seconds \
    size source status subject ttl type units uri url validity version";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

/// The words of `snake_case`, `kebab-case` or `camelCase`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut after_lower = false;
    for c in name.chars() {
        if after_lower && c.is_ascii_uppercase() {
            spaced.push(' ');
        }
        after_lower = c.is_ascii_lowercase();
        spaced.push(if c.is_ascii_alphabetic() {
            c.to_ascii_lowercase()
        } else {
            ' '
        });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub fn names_a_secret(name: &str) -> bool {
    static HINT: LazyLock<Regex> = LazyLock::new(|| {
        pattern("(?i-u)pass|pwd|psk|secret|token|key|credential|connection|authorization")
    });
    if !HINT.is_match(name) {
        return false;
    }
    // In `token.actions.githubusercontent.com:sub` and `secrets.k8s.io/owner`, only the end is the name.
    let name = name.rsplit(':').next().unwrap_or(name);
    let name = name
        .split_once('/')
        .filter(|(domain, _)| domain.contains('.'))
        .map_or(name, |(_, rest)| rest);
    let words = words(name);
    let is_word = |word: &String| {
        is_among(SECRET_WORDS, word)
            || (SECRET_ENDINGS.split(' ').any(|it| word.ends_with(it))
                && !is_among("bypass compass nopasswd", word))
    };
    let is_pair = |pair: &[String]| {
        (pair[1] == "key" && is_among(KEY_KINDS, &pair[0])) || pair == ["connection", "string"]
    };
    (words.iter().any(is_word) || words.windows(2).any(is_pair) || name == "Authorization") && !describes(name)
 // Federation is how to sign in with no secret, and reviewers must see whom it trusts.
 && !name.starts_with("federated")
}

/// Whether a name is so plainly a credential's that a schema which leaves it unmarked must be mistaken.
pub fn names_a_credential(name: &str) -> bool {
    [
        "password",
        "passphrase",
        "private_key",
        "secret_key",
        "client_secret",
        "api_key",
    ]
    .iter()
    .any(|it| name.ends_with(it))
}

/// Whether an attribute of this name tells where a resource is, such as `id` or `repository_url`.
pub fn names_an_identifier(name: &str) -> bool {
    let last = name.rsplit('_').next().unwrap_or(name);
    is_among(
        "address arn endpoint fqdn host hostname id link name uri url",
        last,
    ) && !names_a_secret(name)
}

/// Whether a value is a switch, or only says where a secret is kept, whatever its name.
pub fn is_no_credential(value: &str) -> bool {
    ["", "true", "false", "yes", "no", "on", "off"]
        .iter()
        .any(|switch| value.eq_ignore_ascii_case(switch))
        || ["arn:aws", "@Microsoft.KeyVault("]
            .iter()
            .any(|start| value.starts_with(start))
        || (value.starts_with("projects/") && value.contains("/secrets/"))
}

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

pub fn describes(name: &str) -> bool {
    words(name)
        .last()
        .is_some_and(|last| is_among(DESCRIPTIONS, last))
}

/// The first half of a pair such as `{name: DB_PASSWORD, value: ...}`.
pub fn is_pair_name(key: &str) -> bool {
    [
        "name",
        "key",
        "ParameterKey",
        "parameter_key",
        "parameter_name",
    ]
    .iter()
    .any(|it| key.eq_ignore_ascii_case(it))
}

pub fn is_pair_value(key: &str) -> bool {
    [
        "value",
        "values",
        "insecure_value",
        "ParameterValue",
        "parameter_value",
    ]
    .iter()
    .any(|it| key.eq_ignore_ascii_case(it))
}

/// A hash of a secret gives a weak secret away.
pub fn names_a_hash(name: &str) -> bool {
    ["sha1", "sha256", "sha512", "md5", "_hash"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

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
    fn names_that_suggest_a_secret() {
        for name in [
            "password",
            "PGPASSWORD",
            "API_KEY",
            "clientSecret",
            "Database:Password",
            "/app/secrets/db",
        ] {
            assert!(names_a_secret(name), "{name}");
        }
        for name in [
            "secret_arn",
            "http_tokens",
            "key",
            "bypass",
            "token.actions.githubusercontent.com:sub",
            "secrets.k8s.io/owner",
        ] {
            assert!(!names_a_secret(name), "{name}");
        }
    }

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
