//! One of the stacks that are to share a blueprint, as its files write it.

use yiac_config::{
    Kind, Node, builtin_values, holds_entries, is_for_anchors, load_yaml, one_line, yaml_stem,
};
use yiac_error::Error;
use yiac_repo::Consumer;

pub(super) const SETTINGS_STEM: &str = "common_vars";

pub(super) struct Copy<'a> {
    pub name: &'a str,
    /// `environments/<cloud>/<env>`
    pub environment_folder: String,
    pub folder: String,
    /// The path of its `common_vars.yaml`.
    pub settings: Option<String>,
    /// The path and the documents of each resources file.
    pub files: Vec<(String, Vec<Node>)>,
    pub items: Vec<Item>,
    /// The `yiac.*` variables, with their values here.
    pub builtins: Vec<(&'static str, String)>,
}

/// What a blueprint takes or leaves as a whole: an entry, an output, or a `forget` list.
pub(super) struct Item {
    pub heading: Node,
    pub form: Form,
    pub body: Node,
}

/// How an item stands in its section.
#[derive(Clone)]
pub(super) enum Form {
    Keyed(Node),
    /// An entry of a list, whose `name` is its label.
    Listed,
    /// The whole section.
    Whole,
}

impl Item {
    /// The file that holds it.
    pub fn path(&self) -> &str {
        self.heading.span.path()
    }

    pub fn last_line(&self) -> usize {
        let mut last = self.label().unwrap_or(&self.heading).span.line();
        self.body.visit(&mut |node| {
            if node.text().is_some() {
                last = last.max(node.span.line());
            }
        });
        last
    }

    pub fn label(&self) -> Option<&Node> {
        match &self.form {
            Form::Keyed(key) => Some(key),
            Form::Listed => self.body.get("name"),
            Form::Whole => None,
        }
    }

    /// The label's text, or its tag as written.
    pub fn label_text(&self) -> String {
        let text = |label: &Node| label.text().map_or_else(|| one_line(label), str::to_owned);
        self.label().map(text).unwrap_or_default()
    }
}

impl<'a> Copy<'a> {
    pub fn read(consumer: &'a Consumer, at: usize) -> Result<Self, Error> {
        let stack = &consumer.graph.stacks[at];
        let only = "Name only stacks that are written out under environments/.";
        if stack.source.existing().is_some() {
            return Err(Error::usage(format!("{} has its own code", stack.id), only));
        }
        if let Some(usage) = &stack.usage {
            let message = format!(
                "{} already uses the blueprint `{}`",
                stack.id, usage.blueprint
            );
            return Err(Error::usage(message, only));
        }
        let folder = format!("environments/{}", stack.id);
        let entries = consumer
            .tree
            .list(&folder)
            .map_err(|error| Error::file(folder.as_ref(), error))?;
        let (mut settings, mut files) = (None, Vec::new());
        for entry in entries
            .iter()
            .filter(|it| !it.is_dir && !it.name.starts_with('.'))
        {
            let path = format!("{folder}/{}", entry.name);
            match yaml_stem(&entry.name) {
                None => {}
                Some(SETTINGS_STEM) => settings = Some(path),
                Some(_) => {
                    let documents = load_yaml(&*consumer.tree, &path, &mut Vec::new());
                    files.push((path, documents.unwrap_or_default()));
                }
            }
        }
        let sections = files
            .iter()
            .flat_map(|(_, documents)| documents)
            .flat_map(Node::pairs);
        let name = stack.id.rsplit('/').next().unwrap_or_default();
        Ok(Self {
            name,
            environment_folder: format!("environments/{}", stack.environment()),
            folder,
            settings,
            items: sections
                .flat_map(|(heading, section)| items(heading, section))
                .collect(),
            files,
            builtins: builtin_values(stack.environment(), name, &consumer.resolved(at)?.written()),
        })
    }
}

fn items(heading: &Node, section: &Node) -> Vec<Item> {
    let item = |form, body: &Node| Item {
        heading: heading.clone(),
        form,
        body: body.clone(),
    };
    match &section.kind {
        _ if is_for_anchors(heading.key()) || section.is_null() => Vec::new(),
        Kind::Map(pairs) => pairs
            .iter()
            .map(|(key, body)| item(Form::Keyed(key.clone()), body))
            .collect(),
        Kind::List(bodies) if holds_entries(heading.key()) => {
            bodies.iter().map(|body| item(Form::Listed, body)).collect()
        }
        _ => vec![item(Form::Whole, section)],
    }
}
