//! Reads one entry of `stacks`, before its folders are known.

use std::sync::LazyLock;

use super::{Declared, Runner, is_glob, placeholders, tidy_path, variables};
use crate::{Diagnostic, Engine, Kind, Node, Pins, Shape, layers, typed};

static SHAPE: LazyLock<Shape> = LazyLock::new(Shape::of::<Declared>);

/// What a stack's own `engine` falls back on.
#[derive(Clone, Copy)]
pub(crate) struct Engines<'a> {
    pub of_repo: &'a Engine,
    pub pins: &'a Pins,
}

pub(super) struct StacksEntry {
    /// Its `path` may be a glob, and its placeholders are not filled in.
    pub declared: Declared,
    pub settings: Node,
}

impl StacksEntry {
    pub fn read(mut entry: Node, engines: Engines, errors: &mut Vec<Diagnostic>) -> Option<Self> {
        let before = errors.len();
        variables::check(&entry, errors);
        placeholders::check(&entry, errors);
        if let Some(hooks) = entry.get_mut("hooks") {
            list_commands(hooks, errors);
        }
        let is_own =
            |key: &Node| matches!(&*SHAPE, Shape::Object(own) if own.contains_key(key.key()));
        let (own, settings) = (entry.pairs().iter().cloned()).partition(|(key, _)| is_own(key));
        let node = |pairs| Node {
            kind: Kind::Map(pairs),
            span: entry.span.clone(),
        };
        let mut declared: Declared = typed(&node(own), &SHAPE, errors)?;
        declared.path = tidy_path(&declared.path);
        if let Some((engine, written)) = declared.engine.as_mut().zip(entry.get("engine")) {
            engines.complete(engine, written, errors);
        }
        let settings = node(settings);
        (errors.len() == before).then_some(Self { declared, settings })
    }

    /// What is wrong with it as a whole, and what to do.
    pub fn mistake(&self) -> Option<(&'static str, &'static str)> {
        let Self { declared, settings } = self;
        let follows_folder =
            |text: &Option<String>| text.as_deref().is_some_and(placeholders::follows_folder);
        let has_one_id = declared.id.as_ref().is_some_and(|id| {
            !(follows_folder(&declared.id)
                || id.contains("${workspace}") && follows_folder(&declared.workspace))
        });
        let has_arguments = !declared.var_files.is_empty() || !declared.backend_config.is_empty();
        if is_glob(&declared.path) && has_one_id {
            Some((
                "one `id` cannot name several folders",
                "put `${name}` or `${folder}` in it, or give each folder an entry",
            ))
        } else if declared.path.is_empty() && declared.id.is_none() {
            Some(("the top folder needs an `id`", "add one"))
        } else if settings
            .get("backend")
            .or(settings.get("providers"))
            .is_some()
        {
            Some((
                "this stack keeps its own backend and providers",
                "use `backend_config`, or edit its code",
            ))
        } else if super::folders::glob_set(&declared.except).is_err() {
            Some((
                "this `except` is not a list of globs",
                "check its brackets and braces",
            ))
        } else if declared.kind == Runner::Terragrunt && has_arguments {
            Some((
                "Terragrunt sets a unit's variables and backend",
                "remove `var_files` and `backend_config`",
            ))
        } else {
            None
        }
    }
}

impl Engines<'_> {
    /// Gives a stack's engine the name and the version that `written` leaves out.
    fn complete(self, engine: &mut Engine, written: &Node, errors: &mut Vec<Diagnostic>) {
        if written.get("name").is_none() {
            engine.name = self.of_repo.name;
        }
        if let Some(version) = written.get("version") {
            layers::check_engine_version(engine.name, version, errors);
        } else if engine.name == self.of_repo.name {
            engine.version.clone_from(&self.of_repo.version);
        } else {
            engine.version = self.pins.engines.get(engine.name.as_str()).cloned();
        }
    }
}

/// A hook is one command or a list of commands. This makes each a list of commands.
fn list_commands(hooks: &mut Node, errors: &mut Vec<Diagnostic>) {
    let Kind::Map(hooks) = &mut hooks.kind else {
        return;
    };
    for (_, hook) in hooks
        .iter_mut()
        .filter(|(_, hook)| !hook.items().is_empty())
    {
        if hook.items().iter().all(|word| word.text().is_some()) {
            hook.kind = Kind::List(vec![hook.clone()]);
        }
        for command in hook.items() {
            let program = command.items().first().map_or("", Node::key);
            let is_one_line = command.items().len() == 1 && program.contains(' ');
            if command.text().is_some() || program.is_empty() || is_one_line {
                errors.push(Diagnostic::new(
                    &command.span,
                    "a hook's command is a list of a program and its arguments",
                    "write it as `[sh, build.sh]`; no shell reads it",
                ));
                *hook = Node {
                    kind: Kind::Null,
                    span: hook.span.clone(),
                };
                break;
            }
        }
    }
}
