//! Reads a stack that has its own code: its backend, the files that it depends on, and the stacks that it needs.

mod dependency;
mod exclude;
mod generated;
mod inputs;
mod link;
mod remote_unit;
mod stack_file;
mod terraform;
mod terragrunt;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use dependency::Dependency;
pub use generated::WithUnits;
pub use link::Wanted;
use serde_json::Value;
pub(crate) use stack_file::UnitBlock;
pub use stack_file::{GENERATED_FOLDER, Generated};
pub use variables::Variable;
use yiac_config::{Declared, Diagnostic, Existing, Runner, Span};

use crate::evaluate::Context;
use crate::text::Home;
use crate::{Files, Parsed};

/// What is known of an existing stack's code without running it.
pub struct ExistingStack {
    pub declared: Declared,
    pub span: Span,
    /// The hash of each file that it may read. A file that is not there has an empty one.
    pub files: BTreeMap<String, String>,
    /// Why `files` may lack something.
    pub doubt: Option<Doubt>,
    /// Why it cannot be planned. These stop only this stack and those that read it.
    pub refusals: Vec<Diagnostic>,
    pub dependencies: Vec<Dependency>,
    pub backend: Option<(String, BTreeMap<String, Value>)>,
    pub providers: BTreeSet<String>,
    /// Its root's resources and module calls, by address.
    pub blocks: BTreeMap<String, Span>,
    /// `None` where they are not all known, as when its root module is remote.
    pub outputs: Option<BTreeSet<String>>,
    /// The local folders that it takes a module or a unit from.
    pub sources: BTreeSet<String>,
    /// The environment variables that it reads with `get_env`.
    pub variables: BTreeMap<String, Variable>,
    /// Where it reads `terraform.workspace`.
    pub reads_workspace: Option<Span>,
    /// Whether it plans on HCP Terraform or a service like it.
    pub runs_remotely: bool,
    /// Where Terragrunt is told not to plan or apply it. It is then no stack.
    pub excluded_at: Option<Span>,
    /// Where Terragrunt is told not to destroy it.
    pub spared_at: Option<Span>,
    /// Set for a unit of a `terragrunt.stack.hcl`.
    pub generated: Option<Generated>,
}

/// Why any change may affect a stack.
pub enum Doubt {
    Path(Span),
    Command(Span),
    Syntax(Span),
    /// Reading stopped at an error, which is among the stack's refusals.
    NotLoaded,
}

impl ExistingStack {
    /// `home` is the consumer's folder in its git repository.
    pub fn read(files: &Files, home: &str, existing: Existing) -> Self {
        let Existing { declared, span } = existing;
        let stack = Self::unread(declared.clone(), span);
        let context = Context::of(files, Home(home), &declared);
        let mut reader = Reader {
            context: &context,
            stack,
        };
        let read = match declared.kind {
            Runner::Terraform => reader.root_module(&declared.path, None),
            Runner::Terragrunt => reader.unit(),
        };
        reader.follow_declared();
        let mut stack = reader.stack;
        stack.refusals.extend(declared.blanks(&stack.span));
        stack.refusals.extend(stack.unset_state_variables());
        if let Err(error) = read {
            stack.refusals.push(error);
            (stack.doubt, stack.outputs) = (Some(Doubt::NotLoaded), None);
        }
        stack
    }

    fn unread(declared: Declared, span: Span) -> Self {
        Self {
            declared,
            span,
            files: BTreeMap::new(),
            doubt: None,
            refusals: Vec::new(),
            dependencies: Vec::new(),
            backend: None,
            providers: BTreeSet::new(),
            blocks: BTreeMap::new(),
            outputs: None,
            sources: BTreeSet::new(),
            variables: BTreeMap::new(),
            reads_workspace: None,
            runs_remotely: false,
            excluded_at: None,
            spared_at: None,
            generated: None,
        }
    }

    /// Whether all of its code was read, so that its state and its resources are known.
    pub fn is_loaded(&self) -> bool {
        !matches!(self.doubt, Some(Doubt::NotLoaded))
    }

    /// The folder that it runs in.
    pub fn folder(&self) -> &str {
        (self.generated.as_ref()).map_or(&self.declared.path, |it| &it.folder)
    }

    /// The settings without which its backend names no state, and that neither its code nor its entry gives.
    pub fn missing_backend_settings(&self) -> Vec<&'static str> {
        let Some((kind, options)) =
            (self.backend.as_ref()).filter(|_| self.declared.kind == Runner::Terraform)
        else {
            return Vec::new();
        };
        let needed: &[_] = match kind.as_str() {
            "s3" => &["bucket", "key"],
            "azurerm" => &["storage_account_name", "container_name", "key"],
            "gcs" => &["bucket"],
            _ => &[],
        };
        let is_given =
            |it: &&str| options.contains_key(*it) || self.declared.backend_config.contains_key(*it);
        needed.iter().copied().filter(|it| !is_given(it)).collect()
    }

    /// Why every change affects it, if it does.
    pub fn always_affected(&self) -> Option<String> {
        match self.doubt.as_ref()? {
            Doubt::NotLoaded => Some("its code does not load".to_owned()),
            _ => self
                .unanswered_doubt()
                .map(|(at, what)| format!("{at} {what}")),
        }
    }

    /// The doubt that `reads` would end.
    fn unanswered_doubt(&self) -> Option<(&Span, &'static str)> {
        match self.doubt.as_ref()? {
            _ if self.declared.reads.is_some() => None,
            Doubt::Path(at) => Some((at, "reads a path that cannot be worked out")),
            Doubt::Command(at) => Some((at, "runs a command that could read any file")),
            Doubt::Syntax(at) => Some((at, "has HCL that yiac cannot parse")),
            Doubt::NotLoaded => None,
        }
    }

    /// What `validate` says of it, though it can be planned.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let doubt = self.unanswered_doubt().map(|(at, what)| {
            let message = format!("this {what}, so every change affects the stack");
            let help = "list the files that it reads under `reads` in its entry; `reads: []` says that there are no more";
            Diagnostic::new(at, message, help)
        });
        let unnamed = (self.reads_workspace.iter()).filter(|_| self.declared.workspace.is_none());
        let workspace = unnamed.map(|at| {
            let message =
                "this reads the workspace's name, and the stack's entry names no workspace";
            let help =
                "add `workspace: NAME` or `workspaces`, or `workspace: default` if that is the one";
            Diagnostic::new(at, message, help)
        });
        let missing = self.missing_backend_settings().join("` and `");
        let backend = (!missing.is_empty()).then(|| {
            let message =
                format!("this entry's backend lacks `{missing}`, so it cannot be planned yet");
            Diagnostic::new(
                &self.span,
                message,
                "write what you pass to `init -backend-config` under `backend_config`",
            )
        });
        (doubt.into_iter().chain(workspace).chain(backend))
            .chain(self.unset_variables())
            .collect()
    }
}

struct Reader<'a> {
    context: &'a Context<'a>,
    stack: ExistingStack,
}

impl Reader<'_> {
    fn doubt(&mut self, doubt: Doubt) {
        self.stack.doubt.get_or_insert(doubt);
    }

    /// Depends on a file of code, and parses it.
    fn parse(&mut self, path: &str) -> Result<Arc<Parsed>, Diagnostic> {
        self.depend_on_file(path);
        let parsed = self.context.parse(path)?;
        if let Some(at) = &parsed.unparsed {
            self.doubt(Doubt::Syntax(at.clone()));
            self.stack.outputs = None;
        }
        Ok(parsed)
    }

    fn refuse_remote_runs(&mut self, at: &Span) {
        self.stack.runs_remotely = true;
        self.stack.refusals.push(Diagnostic::new(
            at,
            "this stack plans on another service, which keeps the plan",
            "move it to a backend such as s3",
        ));
    }
}
