//! Finds values that the engine would accept, though they cannot be what their author meant.
//!
//! An earlier commit may hold one and must still load, so they are errors only of today's: see `check_present`.

use yiac_config::{Diagnostic, Kind, Node, Shape, Tag, join_path};

use super::lower::Lower;
use super::scalars::{Scalar, each_scalar};
use crate::address::reference::Reference;
use crate::address::{Class, Key, is_word_char};

/// How the names of the arguments that hold a password or a key end.
const PASSWORD_ENDINGS: [&str; 3] = ["password", "passphrase", "password_wo"];
const KEY_ENDINGS: [&str; 8] = [
    "access_key",
    "api_key",
    "connection_string",
    "private_key",
    "secret",
    "secret_key",
    "secret_string",
    "token",
];

/// The arguments through which providers read a file or a folder.
const PATH_ARGUMENTS: [&str; 6] = [
    "filename",
    "source",
    "source_dir",
    "source_file",
    "zip_deploy_file",
    "zip_file",
];
/// The types whose `filename` is always one that they read.
const ARCHIVE_READERS: [&str; 2] = ["aws_lambda_function", "aws_lambda_layer_version"];

/// The passwords and keys that stand as text in the arguments for which `is_sensitive` holds.
pub fn literal_secrets(
    body: &Node,
    shape: &Shape,
    is_sensitive: &dyn Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    each_scalar(body, shape, &mut |Scalar { keys, node, shape }| {
        let (Some(argument), Some(key)) = (keys.first(), keys.last()) else {
            return;
        };
        let name = key.key().to_lowercase();
        // Inside a block, a `secret` or a `token` is often the name of one.
        let more = KEY_ENDINGS.iter().filter(|_| keys.len() == 1);
        let is_credential = PASSWORD_ENDINGS
            .iter()
            .chain(more)
            .any(|it| name.ends_with(it));
        let is_text = matches!(shape, Shape::Text | Shape::Any | Shape::Document);
        let is_switch = yiac_config::boolean(node.key()).is_some();
        if is_credential
            && is_text
            && !is_switch
            && !node.key().is_empty()
            && is_sensitive(argument.key())
        {
            let variable = name
                .to_uppercase()
                .replace(|c| !char::is_ascii_alphanumeric(&c), "_");
            found.push(Diagnostic::new(
                &key.span,
                format!("`{}` is a secret, and anyone who reads the repository can read it here", key.key()),
                format!("write `!secret {variable}`, or refer to a `resource.random_password` entry; if this value was ever pushed, change it"),
            ));
        }
    });
    found
}

impl Lower<'_> {
    pub(super) fn find_misleading(&mut self, key: &Key, body: &Node) {
        self.find_interpolations(body);
        self.find_bare_paths(key, body);
        let loaded = self.scope.catalog.get(&key.kind);
        if let Some(loaded) = loaded.filter(|_| key.class == Class::Module) {
            let secrets = &loaded.module.sensitive_inputs;
            if !secrets.is_empty() {
                let found = literal_secrets(body, &loaded.shape, &|name| secrets.contains(name));
                self.misleading.extend(found);
            }
        }
    }

    /// Finds `${TYPE.NAME.ATTRIBUTE}` in plain text, where that entry exists.
    pub(super) fn find_interpolations(&mut self, node: &Node) {
        match &node.kind {
            Kind::Scalar { text, .. } if text.contains("${") => {
                let meant = placeholders(text).find_map(|it| Some((it, self.meant_by(it)?)));
                // `!sub` makes `${` of `$${`, and whoever wrote that wants the text.
                let is_written = |(inside, _): &(&str, String)| {
                    let mut starts = node.span.text().split(inside);
                    starts.any(|it| {
                        it.trim_end()
                            .strip_suffix("${")
                            .is_some_and(|it| !it.ends_with('$'))
                    })
                };
                if let Some((inside, reference)) = meant.filter(is_written) {
                    self.misleading.push(Diagnostic::new(
                        &node.span,
                        format!("`${{{inside}}}` is plain text here, and would reach the cloud as written"),
                        format!("write `!ref {reference}`, or `!join [TEXT, !ref {reference}]` inside other text; for the text itself, write `$${{` in a `!sub`"),
                    ));
                }
            }
            Kind::List(items) => items.iter().for_each(|it| self.find_interpolations(it)),
            Kind::Map(pairs) => pairs.iter().for_each(|it| self.find_interpolations(&it.1)),
            Kind::Tagged(Tag::Json | Tag::Yaml | Tag::Join | Tag::Fn, inner) => {
                self.find_interpolations(inner)
            }
            _ => {}
        }
    }

    /// The reference that HCL's `${inside}` stands for, if it names an entry.
    fn meant_by(&self, inside: &str) -> Option<String> {
        let (stack, rest) = match inside.split_once(':') {
            Some((name, rest)) => (self.scope.find_stack(self.stack, name)?, rest),
            None => (self.stack, inside),
        };
        let names_entry = |text: &String| {
            Reference::parse(text)
                .is_some_and(|it| self.scope.entries[stack].all.contains_key(&it.key))
        };
        let module = rest
            .strip_prefix("module.")
            .map(|it| it.replacen("__", ".", 1));
        let spellings = [rest.to_owned(), format!("resource.{rest}")];
        let meant = spellings.into_iter().chain(module).find(names_entry)?;
        Some(format!("{}{meant}", &inside[..inside.len() - rest.len()]))
    }

    /// Finds a file's path as plain text. The engine runs in a work folder, where that path leads nowhere.
    fn find_bare_paths(&mut self, key: &Key, body: &Node) {
        let is_writer = key.class != Class::Data && key.kind.starts_with("local_");
        for (name, value) in body.pairs() {
            let name = name.key();
            if !PATH_ARGUMENTS.contains(&name) || (is_writer && name == "filename") {
                continue;
            }
            let Some(text) = value
                .text()
                .filter(|it| !it.is_empty() && !it.starts_with('/'))
            else {
                continue;
            };
            let (tree, dir) = (
                self.scope.tree,
                value.span.path().rsplit_once('/').map_or("", |it| it.0),
            );
            let is_folder = |path: &String| {
                name == "source_dir" && tree.list(path).is_ok_and(|it| !it.is_empty())
            };
            // A module may take a name that is no path, so only a file beside its entry counts.
            let from_top = join_path("", text).filter(|_| key.class != Class::Module);
            let mut candidates = join_path(dir, text).into_iter().chain(from_top);
            let help = match candidates.find(|path| is_folder(path) || tree.read(path).is_ok()) {
                Some(path) => {
                    let tag = if is_folder(&path) { Tag::Zip } else { Tag::Path };
                    let up = "../".repeat(dir.split('/').count());
                    let relative = if join_path(dir, text).as_ref() == Some(&path) { text.to_owned() } else { up + &path };
                    match tag {
                        Tag::Zip => format!("remove this entry, and write `!zip {relative}` where its archive is used"),
                        _ => format!("write `!path {relative}`"),
                    }
                }
                None if key.class == Class::Resource && name == "filename" && ARCHIVE_READERS.contains(&&*key.kind) => {
                    "write `!zip FOLDER` for the sources, `!path FILE` for a committed archive, or a `!ref` to the entry that makes it".to_owned()
                }
                None => continue,
            };
            let message = format!(
                "`{name}` is a path as plain text, and the engine's folder has no such file"
            );
            self.misleading
                .push(Diagnostic::new(&value.span, message, help));
        }
    }
}

/// What stands in each `${…}` that could be a reference.
fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    let insides = text
        .split("${")
        .skip(1)
        .filter_map(|rest| rest.split_once('}'));
    let is_path = |it: &&str| {
        it.chars()
            .all(|c| is_word_char(c) || ".:/[]\"*".contains(c))
    };
    insides.map(|(inside, _)| inside.trim()).filter(is_path)
}
