//! The other consumers of a repository, whose states must lie apart from this consumer's.

use std::collections::HashMap;
use std::sync::LazyLock;

use yiac_config::{CONFIG_FILE, Diagnostic, Disk, Repo, Span};
use yiac_host::Host;

use crate::Consumer;
use crate::callers::Location;

impl Consumer {
    /// Gives an error to each stack that would share its state with a stack of another consumer.
    ///
    /// The consumers are those that the repository's workflows call. Only their settings are read, which costs little
    /// and fetches nothing, but says where the state is only for their YAML stacks.
    pub(crate) fn refuse_shared_states(&mut self, host: &Host) {
        let owners = self.neighbours_states(host);
        for stack in &mut self.graph.stacks {
            let Some(resolved) = &stack.resolved else {
                continue;
            };
            let state = resolved.backend.location();
            if let Some(owner) = owners.get(&state) {
                let message = format!("{} would share the state at {state} with {owner}", stack.id);
                let help = "give each consumer of this repository its own `backend.key`";
                stack
                    .errors
                    .push(Diagnostic::new(&Span::file(CONFIG_FILE), message, help));
            }
        }
    }

    /// Each state of another consumer, with words for the stack that has it.
    fn neighbours_states(&self, host: &Host) -> HashMap<String, String> {
        let (mut folders, mut owners) = (self.called_folders(), HashMap::new());
        let Location { top, folder: own } = self.location();
        if !folders.remove(&own) {
            return owners;
        }
        let name = LazyLock::new(|| self.git(host).repository());
        for folder in folders {
            // A folder that is a link to this consumer is not another consumer.
            let root = top
                .join(&folder)
                .canonicalize()
                .ok()
                .filter(|root| *root != self.root);
            let Some(tree) = root.and_then(|root| Disk::open(root).ok()) else {
                continue;
            };
            let place = if folder.is_empty() {
                "at the repository's top".into()
            } else {
                format!("in {folder}")
            };
            let stacks = Repo::load(&tree, &*self.platform, &|| name.clone()).stacks;
            for stack in stacks.into_iter().filter(|stack| stack.existing.is_none()) {
                let owner = format!("{} of the consumer {place}", stack.id);
                owners.extend(stack.resolved.map(|it| (it.backend.location(), owner)));
            }
        }
        owners
    }
}
