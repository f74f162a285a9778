//! The rules that a module keeps, so that its YAML can be checked and its plans approved.

use hcl_edit::Span as _;
use hcl_edit::expr::Expression;
use hcl_edit::structure::Block;
use yiac_config::{Diagnostic, Heredocs, Span, without_comments};
use yiac_hcl::attribute;

use super::Loaded;

/// The two halves of each expression that differs between the plan job and the apply job.
const UNSTABLE: [(&str, &str); 7] = [
    ("_client_config.", ".object_id"),
    ("_client_config.", ".client_id"),
    ("_client_config.", ".access_token"),
    ("aws_caller_identity.", ".arn"),
    ("aws_caller_identity.", ".user_id"),
    ("timestamp", "()"),
    ("uuid", "()"),
];

impl Loaded {
    pub fn breaches(&self, name: &str) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for (body, source) in self.module.parsed() {
            for block in body.blocks() {
                let span = source.span(block.ident.span().unwrap_or_default());
                found.extend(
                    breach(block).map(|(message, help)| Diagnostic::new(&span, message, help)),
                );
            }
            for (at, text) in UNSTABLE.iter().flat_map(|(start, end)| {
                source
                    .text
                    .match_indices(start)
                    .map(move |(at, _)| (at + start.len(), end))
            }) {
                let rest = &source.text[at..];
                if rest.starts_with(text)
                    || rest
                        .trim_start_matches(crate::address::is_word_char)
                        .trim_start_matches("[0]")
                        .starts_with(text)
                {
                    let message = "this depends on who plans, or when, so an apply would never match its approved plan";
                    found.push(Diagnostic::new(
                        &source.span(at..at),
                        message,
                        "take the value as an input",
                    ));
                }
            }
        }
        let whole = Span::file(&format!("{}/module.yaml", self.module.home()));
        if !self.module.resources.is_empty() && self.module.main_resource(name).is_none() {
            found.push(Diagnostic::new(
                &whole,
                "the module has no main resource",
                "call the main resource `this`",
            ));
        }
        if self.manifest.description.is_empty() {
            found.push(Diagnostic::new(
                &whole,
                "the module has no description",
                "add `description` to module.yaml",
            ));
        }
        found
    }
}

fn breach(block: &Block) -> Option<(&'static str, &'static str)> {
    let is_any = |kind: &Expression| {
        without_comments(&kind.to_string(), Heredocs::Text)
            .split(|c: char| !c.is_alphanumeric() && c != '_' && c != '"')
            .any(|word| word == "any")
    };
    Some(match block.ident.as_str() {
        "variable" if attribute(block, "type").is_none_or(is_any) => (
            "this input is not fully typed, so its YAML cannot be checked",
            "give it a `type` with no `any`",
        ),
        "variable" | "output" if attribute(block, "description").is_none() => (
            "this has no description",
            "add one, for `yiac modules show`",
        ),
        "provider" => (
            "a module does not configure providers",
            "put this under `providers` in the settings",
        ),
        _ if attribute(block, "count").is_some_and(|count| !count.is_conditional()) => (
            "with `count` over a list, removing one item replaces the ones after it",
            "use `for_each`, by name",
        ),
        _ => return None,
    })
}
