//! Guesses from a name whether its value is a secret.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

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
}
