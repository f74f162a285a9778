//! Finds, without parsing them, the environments that a change cannot reach.
//!
//! Only a stack's own text can link it to anything outside its environment's folder, shared settings and modules aside.
//! Plain text must spell such a link out. Text that could build one, or hide one, is taken to have it.

use std::collections::BTreeSet;

use memchr::{memchr3_iter, memmem};
use rayon::prelude::*;
use yiac_config::{Entry, Kind, Node, Tag, Tree, is_hcl_module, load_yaml, yaml_stem};
use yiac_types::StackId;

use super::links::Links;
use super::part::{ENVIRONMENTS, Part};
use crate::commit::Commit;

/// The tags whose values are their own text, or a file that they name in full.
const PLAIN_TAGS: [&str; 7] = ["file", "fn", "join", "json", "ref", "secret", "yaml"];
/// How a reference to an existing stack's output goes on after that stack's ID.
const OUTPUT_MARKS: [&str; 3] = [":output", ":resource.output", ":data.output"];

/// Leaves out each environment that is the same at `commit`, and has no link with one that may not be.
pub(super) fn part_in_reach(checkout: &dyn Tree, commit: &Commit) -> Part {
    let Some(config) = Config::read(checkout) else {
        return Part::default();
    };
    let clouds = folders(checkout, ENVIRONMENTS);
    let environments = clouds.iter().flat_map(|cloud| {
        let names = folders(checkout, &format!("{ENVIRONMENTS}/{cloud}"));
        names.into_iter().map(move |name| format!("{cloud}/{name}"))
    });
    let environments: Vec<_> = environments.collect();
    let outputs = OUTPUT_MARKS.iter().filter(|_| config.has_existing_stacks);
    let scanner = Scanner {
        checkout,
        commit,
        clouds: clouds.iter().map(|it| finder(&format!("{it}/"))).collect(),
        ways_out: outputs.chain(&["../"]).map(|it| finder(it)).collect(),
    };
    let scans: Vec<_> = (environments.par_iter())
        .map(|name| scanner.environment(name))
        .collect();

    let (mut links, mut in_reach) = (Links::new(), BTreeSet::new());
    for (name, scan) in environments.iter().zip(&scans) {
        scan.mentions.iter().for_each(|it| links.add(name, it));
        in_reach.extend((scan.is_in_reach || config.texts.contains(name)).then_some(name));
    }
    let loaded = links.with_upstreams(links.with_readers(in_reach));
    let left_out = (environments.iter().zip(&scans)).filter(|(name, _)| !loaded.contains(name));
    Part {
        environments: left_out
            .map(|(name, scan)| (name.clone(), scan.stacks.clone()))
            .collect(),
        ..Part::default()
    }
}

fn finder(text: &str) -> memmem::Finder<'static> {
    memmem::Finder::new(text).into_owned()
}

fn is_hidden(entry: &Entry) -> bool {
    entry.name.starts_with('.')
}

fn folders(tree: &dyn Tree, dir: &str) -> Vec<String> {
    let entries = tree.list(dir).unwrap_or_default().into_iter();
    let folders = entries.filter(|entry| entry.is_dir && !is_hidden(entry));
    folders.map(|entry| entry.name).collect()
}

/// What `config.yaml` says of links.
struct Config {
    has_existing_stacks: bool,
    /// Among them, the environments whose settings existing stacks take.
    texts: BTreeSet<String>,
}

impl Config {
    /// `None` if it may give every stack a link, as a `!ref` among a provider's arguments does.
    fn read(tree: &dyn Tree) -> Option<Self> {
        let load = |path| load_yaml(tree, path, &mut Vec::new());
        let documents = load("config.yaml").or_else(|| load("config.yml"))?;
        let mut texts = BTreeSet::new();
        let mut pending = Vec::from_iter(&documents);
        while let Some(node) = pending.pop() {
            match &node.kind {
                Kind::Null | Kind::Tagged(Tag::Secret, _) => {}
                Kind::Tagged(..) => return None,
                Kind::Scalar { text, .. } => _ = texts.insert(text.clone()),
                Kind::List(items) => pending.extend(items),
                Kind::Map(pairs) => pending.extend(pairs.iter().map(|(_, value)| value)),
            }
        }
        (!has_key(&documents, "use")).then(|| Self {
            has_existing_stacks: has_key(&documents, "stacks"),
            texts,
        })
    }
}

fn has_key(documents: &[Node], key: &str) -> bool {
    documents.iter().any(|it| it.get(key).is_some())
}

/// What one environment's folder shows.
#[derive(Default)]
struct Scan {
    /// Whether it differs from the commit, or may have a link that is not among `mentions`.
    is_in_reach: bool,
    /// Each text that is followed by a slash and could be an environment's name.
    mentions: BTreeSet<String>,
    stacks: Vec<StackId>,
}

struct Scanner<'a> {
    checkout: &'a dyn Tree,
    commit: &'a Commit,
    /// How the ID of a YAML stack starts.
    clouds: Vec<memmem::Finder<'static>>,
    /// Texts that lead out of the environment to something that is not a YAML stack.
    ways_out: Vec<memmem::Finder<'static>>,
}

impl Scanner<'_> {
    fn environment(&self, name: &str) -> Scan {
        let (mut scan, dir) = (Scan::default(), format!("{ENVIRONMENTS}/{name}"));
        for entry in self.folder(&dir, &mut scan) {
            let path = format!("{dir}/{}", entry.name);
            if !entry.is_dir {
                // A blueprint's text is elsewhere, and is built from variables.
                let settings =
                    yaml_stem(&path).and_then(|_| load_yaml(self.checkout, &path, &mut Vec::new()));
                scan.is_in_reach |= settings.is_some_and(|it| has_key(&it, "use"));
                continue;
            }
            let entries = self.folder(&path, &mut scan);
            let is_loaded = |it: &Entry| !it.is_dir && !is_hidden(it);
            let mut files = entries.iter().filter(|it| is_loaded(it));
            if !is_hidden(&entry) && files.any(|it| yaml_stem(&it.name).is_some()) {
                let id = StackId::new(format!("{name}/{}", entry.name));
                scan.stacks.push(id);
            }
            self.below(&path, &entries, &mut scan);
        }
        scan
    }

    /// Compares the folders below a stack, until one differs: it may be a tool's, and vast.
    fn below(&self, dir: &str, entries: &[Entry], scan: &mut Scan) {
        for entry in entries.iter().filter(|it| it.is_dir) {
            if !scan.is_in_reach {
                let path = format!("{dir}/{}", entry.name);
                self.below(&path, &self.folder(&path, scan), scan);
            }
        }
    }

    /// Compares and searches a folder's own files, and gives its entries.
    fn folder(&self, dir: &str, scan: &mut Scan) -> Vec<Entry> {
        let entries = self.checkout.list(dir).unwrap_or_default();
        scan.is_in_reach |= !self.commit.list(dir).is_ok_and(|then| then == entries);
        for file in entries.iter().filter(|it| !it.is_dir) {
            // The folder may be an existing stack's too.
            scan.is_in_reach |= is_hcl_module(&file.name) || file.name.starts_with("terragrunt");
            let is_yaml = yaml_stem(&file.name).is_some();
            if scan.is_in_reach && !is_yaml {
                continue;
            }
            let path = format!("{dir}/{}", file.name);
            let bytes = self.checkout.read(&path);
            scan.is_in_reach |= !bytes.as_ref().is_ok_and(|it| self.commit.has(&path, it));
            if is_yaml {
                self.search(&bytes.unwrap_or_default(), scan);
            }
        }
        entries
    }

    fn search(&self, text: &[u8], scan: &mut Scan) {
        scan.is_in_reach |=
            !is_plain(text) || self.ways_out.iter().any(|it| it.find(text).is_some());
        for cloud in &self.clouds {
            for start in cloud.find_iter(text) {
                let rest = start + cloud.needle().len();
                let mut after = text[rest..].iter().take(MAX_NAME_BYTES);
                if let Some(length) = after.position(|&it| it == b'/') {
                    let name = String::from_utf8_lossy(&text[start..rest + length]);
                    scan.mentions.insert(name.into_owned());
                }
            }
        }
    }
}

/// A folder's name is no longer on any file system that runners have.
const MAX_NAME_BYTES: usize = 256;

/// Whether every ID and path in some YAML stands there letter for letter: no escape, placeholder or variable makes one.
fn is_plain(text: &[u8]) -> bool {
    memchr3_iter(b'\\', b'$', b'!', text).all(|at| {
        let rest = &text[at + 1..];
        match text[at] {
            b'\\' => !matches!(
                rest.first(),
                Some(b'x' | b'u' | b'U' | b'/' | b'\r' | b'\n')
            ),
            b'$' => !rest.starts_with(b"{"),
            _ => {
                let tag = &rest[..rest.iter().take_while(|it| it.is_ascii_lowercase()).count()];
                tag.is_empty() || PLAIN_TAGS.iter().any(|it| it.as_bytes() == tag)
            }
        }
    })
}
