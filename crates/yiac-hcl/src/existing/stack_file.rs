//! Reads a `terragrunt.stack.hcl`, whose blocks have Terragrunt generate units and further stacks.
//!
//! A unit is generated in `.terragrunt-stack/PATH`. Its stack's path leaves that hidden folder out.

use std::sync::Arc;

use hcl_edit::structure::Block;
use yiac_config::{Declared, Diagnostic, Runner, Span, in_scope, join_path};

use super::terraform::label;
use crate::evaluate::{Code, Context, Place};
use crate::parsed::Loss;
use crate::text::{Home, TOP, UNKNOWN, ancestors, child};
use crate::{Files, attribute};

pub(super) const STACK_FILE: &str = "terragrunt.stack.hcl";
pub const GENERATED_FOLDER: &str = ".terragrunt-stack";
/// How many stacks may lie one inside another.
const MAX_NESTING: usize = 8;

/// How a unit of a `terragrunt.stack.hcl` comes to be.
pub struct Generated {
    /// Where Terragrunt puts it.
    pub folder: String,
    /// The folder of the outermost stack file, where `terragrunt stack generate` runs.
    pub top: String,
    /// Whether its code is fetched, and so was not read.
    pub is_remote: bool,
    /// The environment variables that its stack files read.
    pub variables: Vec<String>,
}

/// The path of the stack that runs in `folder`.
pub(super) fn without_hidden(folder: &str) -> String {
    let parts = folder.split('/').filter(|part| *part != GENERATED_FOLDER);
    Vec::from_iter(parts).join("/")
}

/// One stack file, in the folder where Terragrunt reads it.
pub(super) struct StackFile<'a> {
    context: Context<'a>,
    code: Code,
}

/// A `unit` or `stack` block.
#[derive(Clone)]
pub(crate) struct UnitBlock<'a> {
    pub(super) file: Arc<StackFile<'a>>,
    /// Such as `unit.vpc`.
    pub name: String,
    pub(super) span: Span,
    /// Where it is generated.
    pub(super) folder: String,
    /// The folder that it copies. `None` if its source is remote.
    pub(super) source: Option<String>,
}

impl<'a> UnitBlock<'a> {
    pub fn place(&self) -> Place<'_> {
        let StackFile { context, code } = &*self.file;
        Place::new(context, &code.folder, code)
    }

    /// The context of the code that it generates.
    fn context(&self, declared: Option<&'a Declared>) -> Context<'a> {
        Context {
            declared,
            folder: self.folder.clone(),
            copy_of: self.source.clone(),
            generated_by: Some(Box::new(self.clone())),
            ..self.file.context
        }
    }
}

impl<'a> Context<'a> {
    fn plain(
        files: &'a Files,
        home: Home<'a>,
        declared: Option<&'a Declared>,
        folder: &str,
    ) -> Self {
        Self {
            files,
            home,
            declared,
            folder: folder.to_owned(),
            copy_of: None,
            generated_by: None,
        }
    }

    /// The context of a stack, which a stack file above it may generate.
    pub(super) fn of(files: &'a Files, home: Home<'a>, declared: &'a Declared) -> Self {
        let plain = Self::plain(files, home, Some(declared), &declared.path);
        if declared.kind != Runner::Terragrunt {
            return plain;
        }
        let mut units = (plain.stack_folders_above())
            .flat_map(|dir| units(files, home, Some(declared), dir).unwrap_or_default());
        let own = units.find(|it| without_hidden(&it.folder) == declared.path);
        drop(units);
        own.map_or(plain, |it| it.context(Some(declared)))
    }

    pub(super) fn stack_folders_above(&self) -> impl Iterator<Item = &str> {
        let above = ancestors(&self.folder).skip(1);
        above.filter(|dir| self.is_file(&child(dir, STACK_FILE)))
    }
}

/// The units that the stack file in `dir` generates, with those of the stacks that it generates.
pub(super) fn units<'a>(
    files: &'a Files,
    home: Home<'a>,
    declared: Option<&'a Declared>,
    dir: &str,
) -> Result<Vec<UnitBlock<'a>>, Diagnostic> {
    units_in(Context::plain(files, home, declared, dir), MAX_NESTING)
}

fn units_in(context: Context, nesting: usize) -> Result<Vec<UnitBlock>, Diagnostic> {
    let parsed = context.parse(&child(&context.folder, STACK_FILE))?;
    if let Some(at) = parsed
        .unparsed
        .as_ref()
        .filter(|_| parsed.loss == Loss::Blocks)
    {
        let message = "cannot parse this file, and so not list its units";
        return Err(Diagnostic::new(at, message, "correct the syntax"));
    }
    let code = Code::new(&context.folder, vec![parsed.clone()]);
    let file = Arc::new(StackFile { context, code });
    let mut found = Vec::new();
    for block in parsed.body.blocks() {
        let span = parsed.span(&block.ident);
        let refuse = |message: &str, help: &str| Err(Diagnostic::new(&span, message, help));
        match block.ident.as_str() {
            "locals" => {}
            "unit" => found.push(unit_block(&file, block, &span)?),
            "stack" => match unit_block(&file, block, &span)? {
                _ if nesting == 0 => {
                    return refuse(
                        "these stacks lie too deep in one another",
                        "see whether one is its own source",
                    );
                }
                UnitBlock { source: None, .. } => {
                    return refuse(
                        "a `stack` with a remote source is not supported, since its units cannot be listed",
                        "write its `unit` blocks here; their sources may be remote",
                    );
                }
                stack => found.extend(units_in(stack.context(file.context.declared), nesting - 1)?),
            },
            _ => {
                return refuse(
                    "this block is not supported in a stack file",
                    "use only `locals`, `unit` and `stack`",
                );
            }
        }
    }
    Ok(found)
}

fn unit_block<'a>(
    file: &Arc<StackFile<'a>>,
    block: &Block,
    span: &Span,
) -> Result<UnitBlock<'a>, Diagnostic> {
    let (context, dir) = (&file.context, &file.code.folder);
    // The list of units is the same for every stack, so it cannot rest on one's `env`.
    let without_env = Context {
        declared: None,
        folder: context.folder.clone(),
        copy_of: context.copy_of.clone(),
        generated_by: context.generated_by.clone(),
        ..*context
    };
    let place = Place::new(context, dir, &file.code);
    let text = |key: &str| Place::new(&without_env, dir, &file.code).text(attribute(block, key)?);
    let unknown = |key: &str| {
        let message = format!("cannot work out the `{key}` of this block");
        Diagnostic::new(span, message, "write it with text and locals")
    };
    let base = match text("no_dot_terragrunt_stack").as_deref() {
        Some("true") => dir.clone(),
        _ => child(dir, GENERATED_FOLDER),
    };
    let is_fixed = |it: &_| place.variables_behind(it, &[]).is_empty();
    let folder = attribute(block, "path")
        .filter(|it| is_fixed(it))
        .and(text("path"));
    let folder = folder.and_then(|path| join_path(&base, &path));
    let folder = folder.filter(|it| in_scope(it, &base) && *it != base);
    let sources = attribute(block, "source").map(|it| place.choices(it, &[]));
    let source = match &sources.unwrap_or_default()[..] {
        [source] if source.starts_with(['.', TOP]) => {
            Some(place.path(source).ok_or_else(|| unknown("source"))?)
        }
        [source] if !source.starts_with(['/', UNKNOWN]) => {
            place.path(source).filter(|it| !context.list(it).is_empty())
        }
        _ => return Err(unknown("source")),
    };
    Ok(UnitBlock {
        file: file.clone(),
        name: format!("{}.{}", block.ident.as_str(), label(block, 0)),
        span: span.clone(),
        folder: folder.ok_or_else(|| unknown("path"))?,
        source: source.map(|it| context.committed(&it)),
    })
}
