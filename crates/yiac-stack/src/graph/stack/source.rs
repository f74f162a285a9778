//! The kinds of stack.

use yiac_config::Runner;
use yiac_hcl::ExistingStack;

/// What a stack is made of. Each kind has a driver in `yiac-exec`.
///
/// Match on this with no catch-all arm, so that the compiler finds every place that a new kind concerns.
pub enum StackSource {
    /// Entries under `environments/`, which are rendered as a root module.
    Yaml,
    /// A folder that the engine runs in directly.
    RootModule(ExistingStack),
    TerragruntUnit(ExistingStack),
}

impl StackSource {
    /// `existing` is what was read of the stack's own code, if `stacks` declares it.
    pub(crate) fn new(existing: Option<ExistingStack>) -> Self {
        let Some(existing) = existing else {
            return Self::Yaml;
        };
        match existing.declared.kind {
            Runner::Terraform => Self::RootModule(existing),
            Runner::Terragrunt => Self::TerragruntUnit(existing),
        }
    }

    /// What is known of the stack's own code, for the kinds that have some.
    pub fn existing(&self) -> Option<&ExistingStack> {
        match self {
            Self::Yaml => None,
            Self::RootModule(existing) | Self::TerragruntUnit(existing) => Some(existing),
        }
    }

    /// The pinned tool that it needs beside the engine.
    pub fn tool(&self) -> Option<&'static str> {
        match self {
            Self::Yaml | Self::RootModule(_) => None,
            Self::TerragruntUnit(_) => Some("terragrunt"),
        }
    }
}
