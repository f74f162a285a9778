//! Text that is only partly known, and the place in the consumer that it names as a path.
//!
//! Control characters, which no path holds, mark what is not plain text.

use yiac_config::join_path;

/// Stands for any text.
pub(crate) const UNKNOWN: char = '\0';
/// Stands for the top folder of the git repository.
pub(crate) const TOP: char = '\u{1}';
/// A space in the name of a folder that a function gave. It does not end a word of a command.
const FOLDER_SPACE: &str = "\u{2}";
pub(crate) const NULL: &str = "\u{3}";

/// What a path names.
#[derive(Debug, PartialEq)]
pub(crate) enum Target {
    /// A file or a folder, from the consumer's top.
    Path(String),
    /// Whatever in `folder` has a name that begins with `start`.
    Starting {
        folder: String,
        start: String,
    },
    /// A place that no commit changes, such as `/etc` or the user's home.
    Machine,
    Unknown,
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(dir, _)| dir)
}

pub(crate) fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `dir`, and each folder above it up to the top.
pub(crate) fn ancestors(dir: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(dir), |dir| (!dir.is_empty()).then(|| parent(dir)))
}

pub(crate) fn child(dir: &str, name: &str) -> String {
    match dir {
        "" => name.to_owned(),
        _ => format!("{dir}/{name}"),
    }
}

/// Whether it is plain text throughout.
pub(crate) fn is_plain(text: &str) -> bool {
    !text.contains([UNKNOWN, TOP]) && text != NULL
}

/// The words of a command, without the shell's punctuation.
pub(crate) fn words(command: &str) -> impl Iterator<Item = &str> {
    let ends_word = |c: char| c.is_whitespace() || "\"'`;&|<>(),=".contains(c);
    command.split(ends_word).filter(|word| !word.is_empty())
}

/// The consumer's folder in its git repository; empty if it is the top.
#[derive(Clone, Copy)]
pub(crate) struct Home<'a>(pub &'a str);

impl Home<'_> {
    /// The text that a function such as `get_terragrunt_dir` gives for a folder of the consumer.
    pub fn absolute(self, path: &str) -> String {
        let parts = [self.0, path].into_iter().filter(|it| !it.is_empty());
        parts.fold(TOP.to_string(), |text, part| {
            format!("{text}/{}", part.replace(' ', FOLDER_SPACE))
        })
    }

    /// The path from the git repository's top of `text`, read in the consumer's folder `from`.
    pub fn in_repository(self, from: &str, text: &str) -> Option<String> {
        let text = text.replace(FOLDER_SPACE, " ");
        // `path.module` is relative in the engine, so code may put another folder before it.
        match text.rsplit_once(TOP) {
            Some((_, rest)) => join_path("", rest.trim_start_matches('/')),
            None => join_path(&child(self.0, from), &text),
        }
    }

    /// The path from the consumer's top. `None` if part of it is unknown, or it leaves the consumer.
    pub fn path(self, from: &str, text: &str) -> Option<String> {
        let path = self.in_repository(from, text)?;
        let rest = path.strip_prefix(self.0)?;
        let is_inside = self.0.is_empty() || rest.is_empty() || rest.starts_with('/');
        (is_inside && !rest.contains(UNKNOWN)).then(|| rest.trim_start_matches('/').to_owned())
    }

    /// What `text` names, read in the folder `from`. The whole consumer is as good as unknown.
    pub fn target(self, from: &str, text: &str) -> Target {
        let text = &text[text.rfind(TOP).unwrap_or(0)..];
        if text.is_empty() || text == NULL || text.starts_with(['/', '~']) {
            return Target::Machine;
        }
        let Some((known, _)) = text.split_once(UNKNOWN) else {
            let path = self.path(from, text).filter(|path| !path.is_empty());
            return path.map_or(Target::Unknown, Target::Path);
        };
        let (folder, start) = match known.rsplit_once('/') {
            Some(parts) => parts,
            None if known.is_empty() || known.starts_with(TOP) => return Target::Unknown,
            None => ("", known),
        };
        match self.path(from, folder) {
            _ if matches!(start, "." | "..") => Target::Unknown,
            Some(folder) if !start.is_empty() => Target::Starting {
                folder,
                start: start.replace(FOLDER_SPACE, " "),
            },
            Some(folder) if !folder.is_empty() => Target::Path(folder),
            _ => Target::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_names_as_much_as_its_known_start_allows() {
        let path = |it: &str| Target::Path(it.into());
        let starting = Target::Starting {
            folder: "app".into(),
            start: "policy-".into(),
        };
        for (home, text, expected) in [
            ("", "a.json", path("app/a.json")),
            ("", "../keys/\0.pem", path("keys")),
            ("", "policy-\0.json", starting),
            ("", "\u{1}/app/\u{1}/lib/a", path("lib/a")),
            ("", "\0/a.json", Target::Unknown),
            ("", "\u{1}/\0", Target::Unknown),
            ("", "../../a", Target::Unknown),
            ("", "~/.ssh/key.pub", Target::Machine),
            ("infra", "\u{1}/infra/lib", path("lib")),
            ("infra", "../../infra/lib", path("lib")),
            ("infra", "\u{1}/infra-old/lib", Target::Unknown),
        ] {
            assert_eq!(Home(home).target("app", text), expected, "{text:?}");
        }
    }
}
