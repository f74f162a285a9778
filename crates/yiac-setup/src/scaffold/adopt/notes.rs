//! What `init` tells the user of the file that it wrote.

use serde::Serialize;

/// One remark, with the folders or files that it is about.
#[derive(Serialize)]
pub struct Note {
    pub text: String,
    pub paths: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Notes {
    /// What was written though the repository does not say it.
    pub guesses: Vec<Note>,
    /// What was found and left out.
    pub skipped: Vec<Note>,
    /// What will not work until someone acts.
    pub warnings: Vec<Note>,
}

impl Notes {
    pub(super) fn guess(&mut self, text: impl AsRef<str>, path: &str) {
        add(&mut self.guesses, text.as_ref(), path);
    }

    pub(super) fn skip(&mut self, text: impl AsRef<str>, path: &str) {
        add(&mut self.skipped, text.as_ref(), path);
    }

    pub(crate) fn warn(&mut self, text: impl AsRef<str>, path: &str) {
        add(&mut self.warnings, text.as_ref(), path);
    }
}

fn add(notes: &mut Vec<Note>, text: &str, path: &str) {
    let path = if path.is_empty() { "." } else { path };
    match notes.iter_mut().find(|note| note.text == text) {
        Some(note) if note.paths.iter().any(|it| it == path) => {}
        Some(note) => note.paths.push(path.to_owned()),
        None => notes.push(Note {
            text: text.to_owned(),
            paths: vec![path.to_owned()],
        }),
    }
}
