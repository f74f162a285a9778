//! The Markdown blocks that a comment is made of.

/// The items of a list that show before the rest is folded.
const FIRST_SCREEN: usize = 8;

const MAX_MESSAGE_CHARS: usize = 1500;

pub(super) fn clipped(text: &str) -> String {
    text.char_indices()
        .nth(MAX_MESSAGE_CHARS)
        .map_or_else(|| text.to_owned(), |(at, _)| format!("{}…", &text[..at]))
}

pub(super) fn folded(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}\n</details>\n")
}

/// A list that shows its first items, folds the next, and counts what is over the `budget`.
pub(super) fn list(items: impl ExactSizeIterator<Item = String>, budget: usize) -> String {
    let total = items.len();
    let items: Vec<_> = items
        .take(budget)
        .map(|item| format!("- {}\n", item.trim_end().replace('\n', "\n  ")))
        .collect();
    let (first, rest) = items.split_at(items.len().min(FIRST_SCREEN));
    let cut = if total > items.len() {
        format!("- and {} more, not shown\n", total - items.len())
    } else {
        String::new()
    };
    match rest {
        [] => first.concat() + &cut,
        _ => {
            format!(
                "{}\n{}",
                first.concat(),
                folded(
                    &format!("{} more", total - first.len()),
                    &(rest.concat() + &cut)
                )
            )
        }
    }
}

pub(super) fn alert(kind: &str, title: &str, list: &str) -> String {
    let body: String = format!("**{title}**\n{list}")
        .lines()
        .map(|line| format!("> {line}").trim_end().to_owned() + "\n")
        .collect();
    if list.is_empty() {
        String::new()
    } else {
        format!("> [!{kind}]\n{body}")
    }
}
