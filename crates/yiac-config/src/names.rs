//! Names that mean something to `yiac`: those of stacks, of production environments, and of its own variables.

use std::sync::LazyLock;

use regex::Regex;

use crate::{Diagnostic, Node, Span};

/// How the variables start that hold the job's tokens, the Apps' keys and every stack's secrets.
const OWN_VARIABLES: [&str; 4] = [
    "YIAC_",
    "ACTIONS_ID_TOKEN_",
    "ACTIONS_RUNTIME_",
    "REPO_SUBSCRIPTION_MAPPING",
];

/// Whether a word of an environment's name says production, as in `prod_eu`, `eu.prd`, `prod2` and `prodEu`.
pub(crate) fn is_production(environment: &str) -> bool {
    static CAMEL_WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("[A-Z]?[a-z]+|[A-Z]+").expect("the pattern is valid"));
    let whole_words = environment.split(|c: char| !c.is_ascii_alphabetic());
    let mut words = whole_words.chain(CAMEL_WORD.find_iter(environment).map(|word| word.as_str()));
    words.any(|word| {
        ["prod", "prd", "production"]
            .iter()
            .any(|known| word.eq_ignore_ascii_case(known))
    })
}

/// Refuses a secret that would hand a stack one of the variables that `yiac` keeps from the engine.
pub fn check_secret_name(name: &Node) -> Option<Diagnostic> {
    let upper = name.key().to_ascii_uppercase();
    OWN_VARIABLES
        .iter()
        .any(|start| upper.starts_with(start))
        .then(|| {
            let message = format!(
                "`{}` is one of yiac's own variables, which no stack may read",
                name.key()
            );
            Diagnostic::new(
                &name.span,
                message,
                "store the secret that this stack needs under another name",
            )
        })
}

/// Whether `id` is `scope` or lies below it.
pub fn in_scope(id: &str, scope: &str) -> bool {
    scope.is_empty()
        || id
            .strip_prefix(scope)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether `text` is `pattern`, in which `*` stands for any text.
pub fn matches_wildcards(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text
        .strip_prefix(first)
        .and_then(|text| text.strip_suffix(last));
    between
        .and_then(|text| {
            middle
                .split('*')
                .try_fold(text, |text, part| Some(text.split_once(part)?.1))
        })
        .is_some()
}

/// The error for a stack's or an environment's name that would be unsafe in a path or a command.
pub(crate) fn bad_name(name: &str, span: &Span) -> Option<Diagnostic> {
    let is_plain = crate::backend::is_plain_path(name)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_./".contains(c));
    let help = "name stacks and environments with letters, digits, `-`, `_` and `.`";
    (!is_plain).then(|| {
        Diagnostic::new(
            span,
            format!("`{name}` cannot name a stack or an environment"),
            help,
        )
    })
}
