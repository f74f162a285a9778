//! What `yiac doctor` says of a stack's state.

use yiac_config::{Backend, BackendKind};

use crate::Opened;

impl Opened<'_> {
    /// Where its state is. For an existing stack that is as the engine has it, with Terragrunt's functions worked out.
    pub fn state_location(&self) -> String {
        let target = self.target();
        let initialised = self.area().workspace.initialised_backend();
        match target.stack().source.existing().zip(initialised) {
            Some((existing, backend)) => {
                let kind = BackendKind::Named(backend.kind);
                Backend::declared(kind, backend.config, &existing.declared, target.id()).location()
            }
            None => (target.resolved().map(|it| it.backend.location())).unwrap_or_default(),
        }
    }

    /// How many instances of managed resources its state holds.
    pub fn resource_count(&self) -> usize {
        self.state().instances().count()
    }
}
