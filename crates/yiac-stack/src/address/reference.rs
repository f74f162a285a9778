//! Parses `[STACK:]TYPE.NAME.PATH`.

use yiac_config::Data;

use crate::address::{Class, Key, is_identifier, is_type_name, is_word_char};

/// Each `[*]` and `[N]` nests the expression that a reference becomes.
const MAX_STEPS: usize = 48;

#[derive(Debug, PartialEq)]
pub struct Reference {
    pub stack: Option<String>,
    pub key: Key,
    pub path: Vec<PathStep>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum PathStep {
    Name(String),
    Index(u64),
    /// `[*]`, which only a reference may hold.
    Every,
}

impl Reference {
    pub fn parse(text: &str) -> Option<Self> {
        let (stack, rest) = split_stack(text.trim());
        let (class, rest) = Class::split(rest);
        let steps = any_steps(rest).filter(|steps| steps.len() <= MAX_STEPS);
        let mut steps = steps?.into_iter();
        let (PathStep::Name(kind), PathStep::Name(name)) = (steps.next()?, steps.next()?) else {
            return None;
        };
        (is_type_name(&kind) && !name.is_empty()).then(|| Self {
            stack: stack.map(str::to_owned),
            key: Key { class, kind, name },
            path: steps.collect(),
        })
    }
}

/// Splits the `STACK:` from a reference or an address. A colon inside a key is none.
pub fn split_stack(text: &str) -> (Option<&str>, &str) {
    match text.split_once(':') {
        Some((stack, rest)) if !stack.contains('[') => (Some(stack), rest),
        _ => (None, text),
    }
}

/// Parses `a.b[0]["c.d"]`.
pub fn steps(text: &str) -> Option<Vec<PathStep>> {
    any_steps(text).filter(|steps| !steps.contains(&PathStep::Every))
}

/// An address as the engine spells it. Unlike in a traversal, `["a"]` is an instance's key there, and no attribute.
pub fn engine_address(text: &str) -> Option<String> {
    let spell = |(step, is_key): (PathStep, bool)| match step {
        PathStep::Every => None,
        PathStep::Name(key) if is_key => Some(format!("[{}]", Data::Text(key).to_hcl())),
        PathStep::Name(name) => is_identifier(&name).then(|| format!(".{name}")),
        PathStep::Index(index) => Some(format!("[{index}]")),
    };
    let dotted: Option<String> = written_steps(text)?.into_iter().map(spell).collect();
    Some(dotted?[1..].to_owned())
}

/// Like `steps`, and takes `[*]` too.
fn any_steps(text: &str) -> Option<Vec<PathStep>> {
    Some(written_steps(text)?.into_iter().map(|it| it.0).collect())
}

/// Each step, and whether it is written in brackets.
fn written_steps(text: &str) -> Option<Vec<(PathStep, bool)>> {
    let dotted = format!(".{text}");
    let mut rest = dotted.as_str();
    let mut steps = Vec::new();
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix('.') {
            let (word, after) =
                after.split_at(after.find(|c| !is_word_char(c)).unwrap_or(after.len()));
            let word = Some(word).filter(|word| !word.is_empty())?;
            steps.push((PathStep::Name(word.to_owned()), false));
            rest = after;
        } else if let Some(after) = rest.strip_prefix("[*]") {
            steps.push((PathStep::Every, true));
            rest = after;
        } else {
            let inside = rest.strip_prefix('[')?;
            let mut values =
                serde_json::Deserializer::from_str(inside).into_iter::<serde_json::Value>();
            let value = values.next()?.ok()?;
            let name = || Some(PathStep::Name(value.as_str()?.to_owned()));
            steps.push((value.as_u64().map(PathStep::Index).or_else(name)?, true));
            rest = inside[values.byte_offset()..].strip_prefix(']')?;
        }
    }
    Some(steps)
}

/// An engine address, less its instances' keys.
pub fn without_keys(address: &str) -> String {
    let (mut bare, mut rest) = (String::new(), address);
    while let Some((before, inside)) = rest.split_once('[') {
        let mut key = serde_json::Deserializer::from_str(inside).into_iter::<serde_json::Value>();
        key.next();
        bare += before;
        rest = inside[key.byte_offset()..]
            .split_once(']')
            .map_or("", |it| it.1);
    }
    bare + rest
}

/// Whether an engine address is `outer` itself, one of its instances, or inside it.
pub fn is_within(address: &str, outer: &str) -> bool {
    address
        .strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// The type in a resource's address. `None` for a module's.
pub fn resource_type(address: &str) -> Option<String> {
    without_keys(address)
        .rsplit('.')
        .nth(1)
        .filter(|kind| *kind != "module")
        .map(str::to_owned)
}

/// The steps as an HCL traversal.
pub fn traversal(steps: &[PathStep]) -> String {
    let step = |step: &PathStep| match step {
        PathStep::Name(name) if is_identifier(name) => format!(".{name}"),
        PathStep::Name(name) => format!("[{}]", Data::Text(name.clone()).to_hcl()),
        PathStep::Index(index) => format!("[{index}]"),
        PathStep::Every => "[*]".to_owned(),
    };
    steps.iter().map(step).collect()
}

/// The expression for what a reference's `path` reaches in `value`. Unlike a traversal, it also serves sets.
pub fn reach(value: String, path: &[PathStep]) -> String {
    match path {
        [] => value,
        [PathStep::Name(_), rest @ ..] => reach(value + &traversal(&path[..1]), rest),
        // A set has no index, and a splat makes a list of it.
        [PathStep::Index(index), rest @ ..] => reach(format!("({value}[*])[{index}]"), rest),
        [PathStep::Every, rest @ ..] => {
            format!("[for item in {value} : {}]", reach("item".into(), rest))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_stacks_awkward_names_and_indexes() {
        let parsed =
            Reference::parse(r#"aws/dev/net:resource.t["a.b:c"].list[0]["${x}"]"#).unwrap();
        assert_eq!(parsed.stack.as_deref(), Some("aws/dev/net"));
        assert_eq!(parsed.key.to_string(), r#"resource.t["a.b:c"]"#);
        assert_eq!(traversal(&parsed.path), r#".list[0]["\u0024{x}"]"#);
    }

    #[test]
    fn an_address_keeps_its_keys_in_brackets() {
        for address in [
            r#"module.a["b"].t.c["d"]"#,
            r#"t.a["b.c"]"#,
            "module.a[0].t.b",
        ] {
            assert_eq!(engine_address(address).as_deref(), Some(address));
        }
        assert_eq!(engine_address("module.a[*].t.b"), None);
    }

    #[test]
    fn refuses_anything_that_is_not_a_path() {
        for text in [
            "",
            "t",
            "t.",
            "t..a",
            "t.a.b)",
            "t.a[",
            "t.a[-1]",
            "t.a[x]",
            "t.a.b + 1",
            "t[0].a",
            "t.a[\"b\"",
        ] {
            assert_eq!(Reference::parse(text), None, "{text}");
        }
    }
}
