//! Writes the YAML for objects that exist already. [`Import::draft`] is the entry point, and goes through these modules:
//!
//! | Module | Its job |
//! | --- | --- |
//! | `gather`, `read` | finding the objects, and reading them through their providers |
//! | `plain` | the `resource.` entry for an object |
//! | `fit` | the inputs with which a module would make an object |
//! | `settle`, `trial` | planning both, and correcting them by the plans |
//! | `choose` | which of the two each object gets |
//! | `secrets` | which of their texts no file and no message may hold |
//! | `write` | the YAML, with names, `!ref` and `!secret` |

mod choose;
mod fit;
mod gather;
mod object;
mod outcome;
mod plain;
mod read;
mod request;
mod secrets;
mod settle;
mod trial;
mod values;
mod write;

use std::collections::{BTreeMap, BTreeSet};

use yiac_error::Error;
use yiac_exec::Target;
use yiac_plan::{Problem, Safe, StackReport, plural};
use yiac_repo::{Edit, Edits};

pub use choose::Modules;
pub use outcome::{Drafted, Entry, LeftOut};
pub use request::{Import, Objects};
pub use write::Secret;

use choose::{Chooser, Chosen, Form};
use fit::code::Code;
use gather::Gathered;
use object::{Object, Source};
use read::Unread;
use settle::Options;
use trial::Trials;
use write::Writer;

/// The code of each module that has a main resource, by the module's name.
type Codes<'a> = BTreeMap<&'a str, Code<'a>>;

/// The stack's file that imported entries are added to.
const FILE: &str = "imported.yaml";

impl Import<'_> {
    /// Works out the entries, and plans the stack with them. Writes nothing.
    pub async fn draft(&self, objects: &Objects<'_>) -> Result<Drafted, Error> {
        self.check_stack()?;
        let mut found = self.stored(objects)?;
        let catalog = self.catalog(objects, &found.wanted);
        let codes = catalog
            .modules
            .keys()
            .filter_map(|name| Some((name.as_str(), Code::read(name, catalog.get(name)?)?)));
        let codes = Codes::from_iter(codes);
        let wanted = self.wanted(objects, found.wanted, &codes)?;

        let mut trials = Trials::new(self, found.secrets);
        let mut gathered = Gathered::new(self, &mut trials, &codes, wanted).await?;
        let (objects, mut left_out) = (&gathered.objects, std::mem::take(&mut gathered.left_out));
        left_out.append(&mut found.unimportable);
        refuse_missing(&left_out, objects.len())?;

        let mut options = Vec::from_iter(
            objects
                .iter()
                .map(|it| Options::new(it, objects, &trials, &codes)),
        );
        settle::settle(&trials, objects, &mut options).await?;
        let chooser = Chooser {
            objects,
            options: &options,
            modules: self.modules,
            hemmed_in: &gathered.hemmed_in,
        };
        let (chosen, refused) = chooser.choose();
        left_out.extend(
            refused
                .into_iter()
                .map(|(at, why)| (objects[at].wanted.clone(), why)),
        );
        refuse_missing(&left_out, chosen.len())?;

        let common_tags = &self.common_tags()?;
        let writer = Writer {
            import: self,
            objects,
            codes: &codes,
            common_tags,
        };
        let written = writer.write(&chosen, &gathered.managed);
        let path = self.path();
        let old = self.old_text(&path)?;
        let text = write::file::with_entries(&old, &written.sections);
        let report = self
            .plan(&path, &text, &written.secrets, trials.hidden)
            .await?;
        let entries = chosen
            .iter()
            .zip(written.entries)
            .map(|(it, name)| describe(it, name, objects));
        Ok(Drafted {
            added: write::file::with_entries("", &written.sections),
            entries: entries.collect(),
            left_out: left_out.iter().map(LeftOut::new).collect(),
            secrets: written.secrets,
            path,
            old,
            text,
            report,
        })
    }

    fn path(&self) -> String {
        format!("environments/{}/{FILE}", self.stack)
    }

    fn old_text(&self, path: &str) -> Result<String, Error> {
        outcome::text_at(&self.consumer.root.join(path))
    }

    fn common_tags(&self) -> Result<BTreeMap<String, String>, Error> {
        let edits = Edits::from([(self.path(), Edit::Write(Vec::new()))]);
        let edited = self.consumer.with_unchecked_edits(&edits, self.host)?;
        Ok(edited
            .resolved(self.find_stack(&edited)?)?
            .settings
            .common_tags
            .clone())
    }

    /// Plans the whole stack as `yiac plan` will, with each new secret's value as the cloud has it.
    async fn plan(
        &self,
        path: &str,
        text: &str,
        secrets: &[Secret],
        hidden: BTreeSet<String>,
    ) -> Result<StackReport, Error> {
        let host = secrets
            .iter()
            .fold(self.host.clone(), |host, it| host.with(&it.name, &it.value));
        let edits = Edits::from([(path.to_owned(), Edit::Write(text.into()))]);
        let edited = self.consumer.with_edits(&edits, &host)?;
        let target = Target::new(&edited, self.find_stack(&edited)?);
        let report = self
            .session(&edited, &host)
            .with_secrets(hidden)
            .plan(target)
            .await
            .into_report();
        if report.errors.is_empty() {
            return Ok(report);
        }
        let last = Problem::new(
            "the stack does not plan with the new entries, so nothing was written",
            "",
        );
        Err(Error::Failed([report.errors, vec![last]].concat()))
    }
}

/// Fails if an object that was named is missing, or if nothing at all is left.
fn refuse_missing(left_out: &[Unread], count: usize) -> Result<(), Error> {
    const SHOWN: usize = 10;
    let fatal = left_out
        .iter()
        .filter(|it| count == 0 || matches!(it.0.source, Source::Named { .. }));
    let fatal = Vec::from_iter(fatal);
    if fatal.is_empty() {
        return match count {
            0 => Err(Error::usage(
                "the states hold no resources",
                "Check that they were applied.",
            )),
            _ => Ok(()),
        };
    }
    // One cause, such as a missing account, often stops every object.
    let groups = fatal.chunk_by(|one, other| one.1 == other.1);
    let mut problems = Vec::from_iter(groups.take(SHOWN).map(|group| {
        let (wanted, problem) = group[0];
        let others = (group.len() > 1).then(|| format!(" and {} more", group.len() - 1));
        let (name, others) = (wanted.name(), others.unwrap_or_default());
        Problem {
            message: Safe::from_input(format!(
                "cannot import `{name}`{others}: {}",
                problem.message
            )),
            ..problem.clone()
        }
    }));
    let count = plural(fatal.len(), "object");
    problems.push(Problem::new(
        format!("{count} cannot be imported, so nothing was written"),
        "",
    ));
    Err(Error::Failed(problems))
}

fn describe(chosen: &Chosen, name: String, objects: &[Object]) -> Entry {
    let module = objects[chosen.main]
        .wanted
        .module
        .as_deref()
        .unwrap_or_default();
    let misfit = chosen
        .misfit
        .iter()
        .map(|why| format!("the module `{module}` {why}"));
    let unread = match &chosen.form {
        Form::Plain(draft) => Vec::from_iter(&draft.ignored),
        Form::Module { .. } => Vec::new(),
    };
    let unread = unread
        .into_iter()
        .map(|it| format!("the cloud does not tell its `{it}`, so changes to that are ignored"));
    Entry {
        name: Safe::from_input(name),
        objects: chosen.objects().len(),
        is_misfit: chosen.misfit.is_some(),
        notes: misfit.chain(unread).map(Safe::from_input).collect(),
    }
}
