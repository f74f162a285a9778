//! `yiac expand`.

use yiac_error::Error;

use crate::Request;

impl Request<'_> {
    /// The one stack's entries, with its variables, loops and blueprint filled in.
    ///
    /// Only a mistake in the expansion itself stops this, since seeing the result helps to find any other.
    pub fn expand(&self) -> Result<String, Error> {
        let stack = &self.consumer.graph.stacks[self.only()?];
        if stack.source.existing().is_some() {
            let message = format!("{} has its own code, and no YAML to expand", stack.id);
            return Err(Error::usage(message, "Name a stack under environments/."));
        }
        let repo = self.consumer.read_from(&*self.consumer.tree, self.host);
        let mut text = String::new();
        for mut files in repo.stacks.into_iter().filter(|it| it.id == stack.id) {
            text = stack.written_out(files.take_documents());
            Error::unless_empty(yiac_config::Diagnostic::tidy(
                [repo.errors.clone(), files.errors].concat(),
            ))?;
        }
        Ok(text)
    }
}
