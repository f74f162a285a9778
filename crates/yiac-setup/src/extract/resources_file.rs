//! A resources file that is being put together, and keeps the comments of the items in it.

use yiac_config::{Comments, Kind, Node, Tree, add_section, write_yaml};
use yiac_error::Error;

use super::copy::{Copy, Form, Item};
use super::settings::map_of;

#[derive(Default)]
pub(super) struct ResourcesFile<'a> {
    pub sections: Vec<(Node, Node)>,
    /// Each item as a copy wrote it, with that copy's place among them all.
    originals: Vec<(usize, &'a Item)>,
}

impl<'a> ResourcesFile<'a> {
    pub fn add(&mut self, item: &Item, original: (usize, &'a Item)) {
        let kind = match &item.form {
            Form::Keyed(key) => Kind::Map(vec![(key.clone(), item.body.clone())]),
            Form::Listed => Kind::List(vec![item.body.clone()]),
            Form::Whole => item.body.kind.clone(),
        };
        let span = item.body.span.clone();
        add_section(
            &mut self.sections,
            item.heading.clone(),
            Node { kind, span },
        );
        self.originals.push(original);
    }

    /// The comments come from the first item's file. Those above or inside an item that went elsewhere go with it.
    pub fn text(self, tree: &dyn Tree, copies: &[Copy]) -> Result<String, Error> {
        let (at, first) = self.originals[0];
        let (copy, path) = (&copies[at], first.path());
        let source = tree
            .text(path)
            .map_err(|error| Error::file(path.as_ref(), error))?;
        let documents = copy.files.iter().find(|(other, _)| other == path);
        let mut comments = Comments::of(path, &source, documents.map_or(&[], |(_, it)| it));
        let mut start = 1;
        for item in copy.items.iter().filter(|it| it.path() == path) {
            if !self
                .originals
                .iter()
                .any(|(_, own)| std::ptr::eq(*own, item))
            {
                comments.forget(start..=item.last_line());
            }
            start = item.last_line() + 1;
        }
        Ok(write_yaml(&map_of(self.sections), &mut comments) + &comments.rest())
    }
}
