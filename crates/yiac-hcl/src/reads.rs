//! Finds what HCL reads: files, the scripts of its commands, environment variables and the workspace's name.

use hcl_edit::expr::{Expression, FuncCall, ObjectKey, ObjectValue};
use hcl_edit::structure::{Attribute, Block};
use hcl_edit::template::Element;
use hcl_edit::visit::{Visit, visit_attr, visit_expr, visit_for_expr, visit_object_item};
use yiac_config::Span;

use crate::evaluate::{Binding, Choices, Place, Step, dotted, matching};
use crate::text::{TOP, UNKNOWN, words};
use crate::{Parsed, attribute, key_name};

/// An argument whose name ends in one of these may name a file or a folder, or list several.
const PATH_WORDS: [&str; 14] = [
    "chart",
    "context",
    "dir",
    "directory",
    "file",
    "filename",
    "folder",
    "path",
    "directories",
    "dirs",
    "filenames",
    "files",
    "folders",
    "paths",
];
/// An argument whose name ends in one of these may be a command, or a list of its words.
const COMMAND_WORDS: [&str; 8] = [
    "cmd",
    "command",
    "commands",
    "execute",
    "interpreter",
    "program",
    "script",
    "scripts",
];
/// These functions make another path of the one that they are given, or only look at its text.
const ON_TEXT: &str = "abspath basename dirname endswith format join length regex regexall replace split \
    startswith strcontains substr trimprefix trimsuffix";
const FLAGS: [&str; 2] = ["-var-file=", "-backend-config="];

/// Something that code reads, or may read.
pub(crate) enum Read {
    /// The path of a function such as `file`, or of a flag such as `-var-file`.
    Path(Choices),
    /// The path of `read_terragrunt_config`, whose file may read others in turn.
    Config(Choices),
    /// An argument whose name suggests a path. Nothing is lost if it leads nowhere.
    Argument(Choices),
    /// A `source`, which counts unless it is a module's folder. That is followed by what its code reads.
    Source(Choices),
    /// A text that is built on a folder of the repository.
    Built(Choices),
    /// A command that may name scripts, and the folders that it may run in beside the stack's own.
    Command {
        line: Choices,
        folders: Choices,
    },
    /// The command of `run_cmd`, whose output goes into the stack's settings.
    RunCmd(Choices),
    /// The name that `get_env` is given, if it is known, and its default.
    Variable(Option<String>, Option<String>),
    Workspace,
}

/// All that `file` reads, each with its place there.
pub(crate) fn find(place: &Place, file: &Parsed) -> Vec<(Read, Span)> {
    let mut found = Vec::new();
    let mut finder = Finder {
        place: *place,
        file,
        working_dir: None,
        found: &mut found,
    };
    finder.visit_body(&file.body);
    found
}

struct Finder<'a> {
    place: Place<'a>,
    file: &'a Parsed,
    /// The `working_dir` of the block that is being read.
    working_dir: Option<&'a Expression>,
    found: &'a mut Vec<(Read, Span)>,
}

fn is_one_of(names: &str, name: &str) -> bool {
    names.split(' ').any(|it| it == name)
}

impl Finder<'_> {
    fn add(&mut self, read: Read, node: &impl hcl_edit::Span) {
        self.found.push((read, self.file.span(node)));
    }

    fn argument(&mut self, name: &str, value: &Expression) {
        let word = name.rsplit('_').next().unwrap_or_default();
        let place = self.place;
        let one_or_more = || {
            [&[][..], &[Step::AnyItem]]
                .map(|it| place.paths(value, it))
                .concat()
        };
        let read = if name == "source" {
            Read::Source(place.paths(value, &[]))
        } else if PATH_WORDS.contains(&word) {
            Read::Argument(one_or_more())
        } else if COMMAND_WORDS.contains(&word) {
            let folders = self.working_dir.map(|it| place.paths(it, &[]));
            Read::Command {
                line: one_or_more(),
                folders: folders.unwrap_or_default(),
            }
        } else {
            return;
        };
        self.add(read, value);
    }

    /// Takes a text that is built on a folder of the repository, or that a flag gives to the engine.
    fn built(&mut self, node: &Expression) {
        for text in self.place.choices(node, &[]) {
            if let Some(path) = FLAGS.iter().find_map(|flag| text.strip_prefix(flag)) {
                // `-backend-config` also takes one setting in place of a file.
                if !path.contains('=') {
                    self.add(Read::Path(vec![path.to_owned()]), node);
                }
            } else if text.contains(TOP) {
                // A file's own name may have a space in it.
                let whole = (text.starts_with(TOP) && !text.contains('\n')).then_some(&*text);
                let paths = words(&text).filter(|word| word.contains(TOP)).chain(whole);
                self.add(Read::Built(paths.map(str::to_owned).collect()), node);
            }
        }
    }

    fn call(&mut self, call: &FuncCall, node: &Expression) {
        let (name, place) = (call.name.name.as_str(), self.place);
        let argument = |at: usize| {
            let choices = call.args.get(at).map(|it| place.paths(it, &[]));
            choices.unwrap_or_default()
        };
        let text = |at: usize| place.text(call.args.get(at)?);
        let read = match name {
            "fileset" => {
                let patterns = argument(1);
                let below = |dir: String| {
                    let dir = if dir.is_empty() { ".".into() } else { dir };
                    (patterns.iter()).map(move |it| format!("{dir}/{}", matching(it)))
                };
                Read::Path(argument(0).into_iter().flat_map(below).collect())
            }
            "read_terragrunt_config" => Read::Config(argument(0)),
            "run_cmd" => Read::RunCmd((0..call.args.len()).flat_map(argument).collect()),
            "get_env" => Read::Variable(text(0), text(1)),
            "templatefile" | "mark_as_read" => Read::Path(argument(0)),
            "mark_glob_as_read" => Read::Path(argument(0).iter().map(|it| matching(it)).collect()),
            _ if name.starts_with("file") || name.ends_with("_file") => Read::Path(argument(0)),
            _ => return,
        };
        match read {
            Read::Path(_) if call.args.expand_final() => {
                self.add(Read::Path(vec![UNKNOWN.to_string()]), node)
            }
            read => self.add(read, node),
        }
    }

    /// Looks into an expression that is only a part of a path. Such a part often names a wide folder.
    fn visit_part(&mut self, node: &Expression) {
        match node {
            Expression::StringTemplate(template) => self.visit_elements(template.iter()),
            Expression::HeredocTemplate(it) => self.visit_elements(it.template.iter()),
            Expression::Parenthesis(it) => self.visit_part(it.inner()),
            Expression::Conditional(it) => [&it.cond_expr, &it.true_expr, &it.false_expr]
                .into_iter()
                .for_each(|part| self.visit_part(part)),
            Expression::FuncCall(call) if call.name.namespace.is_empty() => {
                let (name, before) = (call.name.name.as_str(), self.found.len());
                self.call(call, node);
                for (at, argument) in call.args.iter().enumerate() {
                    match is_one_of(ON_TEXT, name) || (at == 0 && self.found.len() > before) {
                        true => self.visit_part(argument),
                        false => self.visit_expr(argument),
                    }
                }
            }
            Expression::ForExpr(it) => {
                let binding = Binding::of_loop(&it.intro, &self.place);
                let mut inside = Finder {
                    place: self.place.with(&binding),
                    found: self.found,
                    ..*self
                };
                visit_for_expr(&mut inside, it);
            }
            Expression::Traversal(it) if it.expr.is_variable() => {
                if let Some(["terraform" | "tofu", "workspace"]) = dotted(node).as_deref() {
                    self.add(Read::Workspace, node);
                }
                visit_expr(self, node);
            }
            _ => visit_expr(self, node),
        }
    }

    fn visit_elements<'e>(&mut self, elements: impl Iterator<Item = &'e Element>) {
        for element in elements {
            match element {
                Element::Interpolation(it) => self.visit_part(&it.expr),
                _ => self.visit_element(element),
            }
        }
    }
}

impl Visit for Finder<'_> {
    fn visit_block(&mut self, node: &Block) {
        if node.has_ident("locals") {
            // Only a local's uses say what is read.
            let locals = node.body.attributes();
            return locals.for_each(|local| self.visit_part(&local.value));
        }
        let binding = Binding::of_block(node, &self.place);
        let mut inside = Finder {
            place: self.place.within(&binding),
            file: self.file,
            working_dir: attribute(node, "working_dir"),
            found: self.found,
        };
        let orders_units = node.has_ident("dependency") || node.has_ident("dependencies");
        match orders_units {
            true => (node.body.attributes()).for_each(|it| inside.visit_part(&it.value)),
            false => inside.visit_body(&node.body),
        }
    }

    fn visit_attr(&mut self, node: &Attribute) {
        self.argument(node.key.as_str(), &node.value);
        visit_attr(self, node);
    }

    fn visit_object_item(&mut self, key: &ObjectKey, value: &ObjectValue) {
        self.argument(key_name(key).unwrap_or_default(), value.expr());
        visit_object_item(self, key, value);
    }

    fn visit_expr(&mut self, node: &Expression) {
        let may_be_path = match node {
            Expression::String(text) => text.starts_with('-'),
            Expression::StringTemplate(_) | Expression::HeredocTemplate(_) => true,
            Expression::FuncCall(call) => {
                let name = call.name.name.as_str();
                is_one_of(ON_TEXT, name) || name == "find_in_parent_folders"
            }
            Expression::Traversal(it) => (it.expr.as_variable())
                .is_some_and(|first| matches!(first.as_str(), "local" | "include")),
            _ => false,
        };
        if may_be_path {
            self.built(node);
        }
        self.visit_part(node);
    }
}
