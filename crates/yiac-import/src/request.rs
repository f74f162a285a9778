//! What is to be imported, and into which stack.

use std::collections::BTreeSet;
use std::path::PathBuf;

use yiac_engine::Machine;
use yiac_error::Error;
use yiac_exec::{Phase, Progress, Session};
use yiac_host::Host;
use yiac_repo::Consumer;
use yiac_stack::{Catalog, Class, Key};

use crate::fit::code::kind_of;
use crate::object::{Source, Wanted};
use crate::read::states::{self, Found, IdFormats};
use crate::{Codes, Modules};

pub struct Import<'a> {
    pub consumer: &'a Consumer,
    pub host: &'a Host,
    pub progress: &'a dyn Progress,
    /// The ID of a YAML stack, which need not exist yet.
    pub stack: &'a str,
    /// The entries' `account`.
    pub account: Option<&'a str>,
    pub modules: Modules,
}

pub enum Objects<'a> {
    /// `TYPE.NAME` and an ID, in turn.
    Named(&'a [String]),
    /// State files, and folders of them.
    States(&'a [PathBuf]),
}

impl<'a> Import<'a> {
    pub(crate) fn session<'s>(&self, consumer: &'s Consumer, host: &'s Host) -> Session<'s>
    where
        'a: 's,
    {
        Session::new(
            consumer,
            host,
            self.progress,
            Phase::Plan,
            Machine::measure(1, None),
        )
    }

    pub(crate) fn check_stack(&self) -> Result<(), Error> {
        let (graph, id) = (&self.consumer.graph, self.stack);
        let Some(at) = graph.find(id) else {
            let parts = Vec::from_iter(id.split('/'));
            let environment = id.rsplit_once('/').map_or("", |it| it.0);
            let is_plain = |part: &&str| {
                !part.starts_with('.')
                    && !part.is_empty()
                    && part
                        .chars()
                        .all(|c| c.is_alphanumeric() || "-_.".contains(c))
            };
            if parts.len() != 3 || !parts.iter().all(is_plain) {
                let help = "Give a whole stack ID, such as `aws/dev/network`. The stack need not exist yet.";
                return Err(Error::usage(
                    format!("`{id}` is not the ID of a stack"),
                    help,
                ));
            }
            // A misspelt environment would be made, with the settings of no environment.
            let known =
                BTreeSet::from_iter(graph.stacks.iter().map(|it| it.environment().as_str()));
            if !known.is_empty()
                && !known.contains(environment)
                && !self
                    .consumer
                    .root
                    .join("environments")
                    .join(environment)
                    .is_dir()
            {
                let help = format!(
                    "For a new one, make the folder environments/{environment} first; or {}",
                    yiac_config::suggest(environment, known)
                );
                return Err(Error::usage(
                    format!("there is no environment `{environment}`"),
                    help,
                ));
            }
            return self.consumer.check(&[]);
        };
        if graph.stacks[at].source.existing().is_some() {
            return Err(Error::usage(
                format!("{id} has its own code, and no YAML to add to"),
                "Name a stack under environments/.",
            ));
        }
        self.consumer.check(&[at])
    }

    /// The stack's place in the consumer as edits leave it.
    pub(crate) fn find_stack(&self, edited: &Consumer) -> Result<usize, Error> {
        edited.check(&[])?;
        let missing = || {
            Error::usage(
                format!("environments/{} would not be a stack", self.stack),
                "Choose another stack.",
            )
        };
        edited.graph.find(self.stack).ok_or_else(missing)
    }

    /// The stack's entries, as references spell them.
    pub(crate) fn declared_entries(&self) -> BTreeSet<String> {
        let graph = &self.consumer.graph;
        graph
            .find(self.stack)
            .into_iter()
            .flat_map(|at| graph.stacks[at].entries())
            .collect()
    }

    /// The objects of the states, if any are given.
    pub(crate) fn stored(&self, objects: &Objects) -> Result<Found, Error> {
        match objects {
            Objects::States(paths) => {
                states::read(paths, &IdFormats::load(&*self.consumer.platform)?)
            }
            Objects::Named(_) => Ok(Found::default()),
        }
    }

    /// Loads the modules that objects may get, and those that the new entries may refer to.
    pub(crate) fn catalog(&self, objects: &Objects, stored: &[Wanted]) -> Catalog {
        let entries = self
            .consumer
            .graph
            .stacks
            .iter()
            .flat_map(|it| it.entries());
        let mut words = Vec::from_iter(entries.chain(stored.iter().map(|it| it.kind.clone())));
        if let Objects::Named(named) = objects {
            words.extend_from_slice(named);
        }
        let names = BTreeSet::from_iter(words.iter().map(|it| kind_of(it)));
        self.consumer
            .catalog(self.host, &|name| names.contains(name))
    }

    /// All the objects to look for, each with the module to try on it.
    pub(crate) fn wanted(
        &self,
        objects: &Objects,
        mut stored: Vec<Wanted>,
        codes: &Codes,
    ) -> Result<Vec<Wanted>, Error> {
        if let Objects::Named(words) = objects {
            let mut taken = self.declared_entries();
            return words
                .chunks(2)
                .map(|pair| named(pair, codes, &mut taken))
                .collect();
        }
        for it in &mut stored {
            let code = codes
                .get(it.kind.as_str())
                .filter(|code| kind_of(code.main) == it.kind);
            it.module = code.map(|code| code.name.to_owned());
        }
        Ok(stored)
    }
}

/// `taken` are the entries whose names are not free.
fn named(pair: &[String], codes: &Codes, taken: &mut BTreeSet<String>) -> Result<Wanted, Error> {
    const EXAMPLE: &str = "Write `yiac import STACK TYPE.NAME ID`, such as `yiac import aws/dev/data aws_s3_bucket.logs acme-logs`.";
    let (class, rest) = Class::split(&pair[0]);
    let is_type = |kind: &str| {
        kind.starts_with(|c: char| c.is_ascii_alphabetic())
            && kind.chars().all(yiac_hcl::is_word_char)
    };
    let parts = rest
        .split_once('.')
        .filter(|(kind, label)| is_type(kind) && !label.is_empty() && class != Class::Data);
    let Some((written, label)) = parts else {
        return Err(Error::usage(
            format!("`{}` is not the type and name of an entry", pair[0]),
            EXAMPLE,
        ));
    };
    let Some(id) = pair.get(1).filter(|it| !it.trim().is_empty()) else {
        return Err(Error::usage(
            format!("`{}` has no ID after it", pair[0]),
            EXAMPLE,
        ));
    };
    let code = codes.get(written).filter(|_| class == Class::Module);
    let kind = code.map_or(written, |code| kind_of(code.main));
    // Which of the two it becomes is known only later.
    let forms = [
        code.map(|_| (Class::Module, written)),
        Some((Class::Resource, kind)),
    ];
    for (class, kind) in forms.into_iter().flatten() {
        let key = Key {
            class,
            kind: kind.to_owned(),
            name: label.to_owned(),
        };
        if !taken.insert(key.to_string()) {
            return Err(Error::usage(
                format!("the stack has an entry `{key}` already"),
                "Choose another name.",
            ));
        }
    }
    Ok(Wanted {
        kind: kind.to_owned(),
        ids: vec![id.clone()],
        labels: vec![label.to_owned()],
        module: code.map(|code| code.name.to_owned()),
        source: Source::Named {
            is_plain: class == Class::Resource,
        },
    })
}
