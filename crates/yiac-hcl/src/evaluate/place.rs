//! Where an expression lies, which decides what its names and relative paths mean.

use std::sync::Arc;

use hcl_edit::expr::{Expression, ForIntro};
use hcl_edit::structure::Block;
use yiac_config::{Declared, Diagnostic, in_scope};

use super::dotted;
use crate::text::Home;
use crate::{Files, Parsed, attribute};

/// How many locals may stand for one another in turn.
const MAX_ALIASES: usize = 64;

/// What all the code of one stack shares.
pub(crate) struct Context<'a> {
    pub files: &'a Files<'a>,
    pub home: Home<'a>,
    /// `None` while a `terragrunt.stack.hcl` is read for its list of units.
    pub declared: Option<&'a Declared>,
    /// The folder that the stack runs in.
    pub folder: String,
    /// For a folder that Terragrunt generates, the folder that it is a copy of.
    pub copy_of: Option<String>,
    /// For a folder that Terragrunt generates, the block that asks for it.
    pub generated_by: Option<Box<crate::existing::UnitBlock<'a>>>,
}

impl Context<'_> {
    /// Where the content of `path` is committed.
    pub fn committed(&self, path: &str) -> String {
        match &self.copy_of {
            Some(original) if in_scope(path, &self.folder) => {
                original.clone() + &path[self.folder.len()..]
            }
            _ => path.to_owned(),
        }
    }

    pub fn parse(&self, path: &str) -> Result<Arc<Parsed>, Diagnostic> {
        self.files.parse(&self.committed(path))
    }

    pub fn list(&self, dir: &str) -> Vec<yiac_config::Entry> {
        let entries = self.files.tree.list(&self.committed(dir));
        entries.unwrap_or_default()
    }

    pub fn is_file(&self, path: &str) -> bool {
        !self.files.hash(&self.committed(path)).is_empty()
    }
}

/// A module's files, or one Terragrunt file.
pub(crate) struct Code {
    pub folder: String,
    pub files: Vec<Arc<Parsed>>,
    /// The `module` blocks that call it. A root has none, and so its variables are unknown.
    pub calls: Vec<Call>,
    /// The paths of a root's variables files.
    pub var_files: Vec<String>,
}

/// A `module` block, by the place of its code among the stack's, and by its name there.
pub(crate) struct Call {
    pub caller: usize,
    pub block: String,
}

impl Code {
    pub fn new(folder: &str, files: Vec<Arc<Parsed>>) -> Self {
        Self {
            folder: folder.to_owned(),
            files,
            calls: Vec::new(),
            var_files: Vec::new(),
        }
    }

    /// An override file may give a name a second block.
    pub fn blocks(&self, name: &str) -> Vec<&Block> {
        self.files.iter().flat_map(|it| it.blocks(name)).collect()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub context: &'a Context<'a>,
    /// The folder that the engine, or Terragrunt, works the code out in.
    pub root: &'a str,
    pub code: &'a Code,
    /// The stack's modules, which `Call::caller` counts in.
    pub modules: &'a [Code],
    /// The innermost loop.
    pub binding: Option<&'a Binding<'a>>,
}

/// The names by which a loop's body refers to the items of its collection.
pub(crate) struct Binding<'a> {
    pub role: Role<'a>,
    pub collection: &'a Expression,
    pub outside: Place<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    /// One name with the attributes `key` and `value`, as `each` is.
    Pair(&'a str),
    Apart {
        key: Option<&'a str>,
        value: &'a str,
    },
}

impl<'a> Binding<'a> {
    pub fn of_loop(intro: &'a ForIntro, outside: &Place<'a>) -> Self {
        Self {
            role: Role::Apart {
                key: intro.key_var.as_ref().map(|it| it.as_str()),
                value: intro.value_var.as_str(),
            },
            collection: &intro.collection_expr,
            outside: *outside,
        }
    }

    /// `None` if the block has no `for_each`.
    pub fn of_block(block: &'a Block, outside: &Place<'a>) -> Option<Self> {
        let collection = attribute(block, "for_each")?;
        let name = match attribute(block, "iterator").and_then(Expression::as_variable) {
            _ if !block.has_ident("dynamic") => "each",
            Some(name) => name.as_str(),
            None => block.labels.first()?.as_str(),
        };
        Some(Self {
            role: Role::Pair(name),
            collection,
            outside: *outside,
        })
    }
}

impl<'a> Place<'a> {
    /// The top of code that no module calls.
    pub fn new(context: &'a Context<'a>, root: &'a str, code: &'a Code) -> Self {
        Self {
            context,
            root,
            code,
            modules: &[],
            binding: None,
        }
    }

    pub fn with(&self, binding: &'a Binding<'a>) -> Self {
        Self {
            binding: Some(binding),
            ..*self
        }
    }

    /// The place inside a block that may have a `for_each`.
    pub fn within(&self, binding: &'a Option<Binding<'a>>) -> Self {
        binding.as_ref().map_or(*self, |it| self.with(it))
    }

    /// The consumer's path that `text` names in this place, if it is known.
    pub fn path(&self, text: &str) -> Option<String> {
        self.context.home.path(self.root, text)
    }

    /// What a local stands for, or else the expression itself.
    pub fn behind_locals<'e>(&'e self, expression: &'e Expression) -> &'e Expression {
        let next = |it: &&'e Expression| match dotted(it)?[..] {
            ["local", name] => attribute(self.code.blocks(&format!("local.{name}")).pop()?, name),
            _ => None,
        };
        std::iter::successors(Some(expression), next)
            .take(MAX_ALIASES)
            .last()
            .unwrap_or(expression)
    }
}
