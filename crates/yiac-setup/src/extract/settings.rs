//! Adds a stack under `use` in an environment's settings, and keeps the rest of that file as it is.

use yiac_config::{Comments, Kind, MemoryTree, Node, Span, load_yaml, write_yaml};

use super::layout::{map, plain_comments};

/// The file's new text. `stack` is the key and the value to add.
pub(super) fn with_stack(path: &str, text: &str, stack: (Node, Node)) -> String {
    let documents = |text: &str| {
        load_yaml(
            &MemoryTree([(path.to_owned(), text)].into()),
            path,
            &mut Vec::new(),
        )
    };
    let written = documents(text).unwrap_or_default();
    let setting = written
        .iter()
        .flat_map(Node::pairs)
        .find(|(key, _)| key.key() == "use");
    let addition = map([("use", map_of(vec![stack.clone()]))]);
    let block = write_yaml(&addition, &mut plain_comments());
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    match setting {
        None => {
            lines.extend((!lines.is_empty()).then(String::new));
            lines.extend(block.lines().map(str::to_owned));
        }
        Some((key, value)) => {
            let first = value
                .pairs()
                .first()
                .map(|(name, _)| lines[name.span.line() - 1].clone());
            let indent = first.map_or(2, |line| line.len() - line.trim_start().len());
            let added = block.lines().skip(1).map(|line| {
                format!(
                    "{}{}",
                    " ".repeat(indent),
                    line.strip_prefix("  ").unwrap_or(line)
                )
            });
            lines.splice(key.span.line()..key.span.line(), added);
        }
    }
    let edited = lines.join(newline) + newline;
    let has_stack = |documents: Vec<Node>| {
        let mut stacks = documents
            .iter()
            .take(1)
            .filter_map(|it| it.get("use"))
            .flat_map(Node::pairs);
        stacks.any(|(name, _)| name.key() == stack.0.key())
    };
    if documents(&edited).is_some_and(has_stack) {
        return edited;
    }
    rewritten(path, text, &written, stack)
}

/// For a file whose layout lines cannot be added to, such as one with `use: {...}`.
fn rewritten(path: &str, text: &str, written: &[Node], stack: (Node, Node)) -> String {
    let mut settings = map_of(written.iter().flat_map(Node::pairs).cloned().collect());
    let mut stacks = Vec::new();
    for item in settings.take("use").iter().flat_map(Node::items) {
        stacks.extend(item.pairs().iter().cloned());
        stacks.extend(item.text().map(|_| (item.clone(), map_of(Vec::new()))));
    }
    stacks.push(stack);
    let all = [settings.pairs(), map([("use", map_of(stacks))]).pairs()].concat();
    let mut comments = Comments::of(path, text, written);
    write_yaml(&map_of(all), &mut comments) + &comments.rest()
}

pub(super) fn map_of(pairs: Vec<(Node, Node)>) -> Node {
    Node {
        kind: Kind::Map(pairs),
        span: Span::file(""),
    }
}
