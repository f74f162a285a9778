//! The workflow files that call the platform, and which consumer each call is for.
//!
//! GitHub runs only the workflows at a repository's top. A call there is for the folder that its `working-directory`
//! names.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use yiac_config::{Disk, Node, Tree, Workflow, join_path, load_yaml, walk};

use crate::Consumer;

pub const WORKFLOWS: &str = ".github/workflows";

/// A workflow file that calls the platform for one consumer.
pub struct Caller {
    /// Relative to the consumer's folder, so it may start with `../`.
    pub path: String,
    pub text: String,
    /// Where `text` has the platform's ref, in each call for that consumer. There is at least one.
    pub refs: Vec<Range<usize>>,
    pub is_scheduled: bool,
}

impl Caller {
    pub fn first_ref(&self) -> &str {
        &self.text[self.refs[0].clone()]
    }
}

/// One mention of a platform workflow.
struct Call {
    reference: Range<usize>,
    /// The folder that it is for, which is empty for the top. `None` if only GitHub can tell, as with an expression.
    folder: Option<String>,
}

struct WorkflowFile {
    path: String,
    text: String,
    calls: Vec<Call>,
    is_scheduled: bool,
}

/// A consumer's place in its git repository.
pub(crate) struct Location<'a> {
    pub top: &'a Path,
    /// Empty for a consumer at the top.
    pub folder: String,
}

impl Consumer {
    /// Outside any git repository, the consumer's own folder counts as the top.
    pub(crate) fn location(&self) -> Location<'_> {
        let mut above = self.root.ancestors();
        let top = above
            .find(|dir| dir.join(".git").exists())
            .unwrap_or(&self.root);
        let folder = self.root.strip_prefix(top).unwrap_or(Path::new(""));
        Location {
            top,
            folder: folder.to_string_lossy().into_owned(),
        }
    }

    /// The workflow files that run this consumer.
    pub fn callers(&self) -> Vec<Caller> {
        let Location { folder, .. } = self.location();
        if !folder.is_empty() {
            let up = "../".repeat(folder.split('/').count());
            let found = select(self.workflows_at_top(), &up, |named| named == Some(&folder));
            if !found.is_empty() {
                return found;
            }
        }
        // A consumer in a subfolder that nothing calls may be an example, with the workflows of a repository of its
        // own.
        let own = read_workflows(&*self.tree, &self.graph.workflow);
        select(own, "", |named| named.is_none_or(str::is_empty))
    }

    /// The folder of every consumer that the repository's workflows name.
    pub(crate) fn called_folders(&self) -> BTreeSet<String> {
        let calls = self
            .workflows_at_top()
            .into_iter()
            .flat_map(|file| file.calls);
        calls.filter_map(|call| call.folder).collect()
    }

    fn workflows_at_top(&self) -> Vec<WorkflowFile> {
        match Disk::open(self.location().top) {
            Ok(top) => read_workflows(&top, &self.graph.workflow),
            Err(_) => Vec::new(),
        }
    }
}

/// Keeps the calls whose folder `is_wanted`. `up` leads from the consumer to the files' tree.
fn select(
    files: Vec<WorkflowFile>,
    up: &str,
    is_wanted: impl Fn(Option<&str>) -> bool,
) -> Vec<Caller> {
    let caller = |file: WorkflowFile| {
        let calls = file
            .calls
            .into_iter()
            .filter(|call| is_wanted(call.folder.as_deref()));
        Caller {
            path: format!("{up}{}", file.path),
            text: file.text,
            refs: calls.map(|call| call.reference).collect(),
            is_scheduled: file.is_scheduled,
        }
    };
    files
        .into_iter()
        .map(caller)
        .filter(|caller| !caller.refs.is_empty())
        .collect()
}

fn read_workflows(tree: &dyn Tree, platform: &Workflow) -> Vec<WorkflowFile> {
    let prefix = match (&platform.iac_github_org, &platform.iac_shared_repo) {
        (Some(owner), Some(name)) => format!("{owner}/{name}/{WORKFLOWS}/").to_ascii_lowercase(),
        _ => format!("/{WORKFLOWS}/pipeline.yml"),
    };
    let read = |path: String| {
        let text = tree.text(&path).ok()?;
        let refs = Some(find_refs(&text, &prefix)).filter(|refs| !refs.is_empty())?;
        let documents = load_yaml(tree, &path, &mut Vec::new()).unwrap_or_default();
        let workflow = documents.first();
        let call = |reference: Range<usize>| Call {
            folder: workflow.and_then(|workflow| called_folder(workflow, reference.start)),
            reference,
        };
        let schedule = workflow.and_then(|workflow| workflow.get("on")?.get("schedule"));
        Some(WorkflowFile {
            calls: refs.into_iter().map(call).collect(),
            is_scheduled: schedule.is_some(),
            path,
            text,
        })
    };
    let paths = walk(tree, WORKFLOWS, &|entry| entry.is_dir).unwrap_or_default();
    paths.into_iter().filter_map(read).collect()
}

/// Finds what follows the `@` in each word that has `prefix`. It searches the text, so that a file which our YAML
/// reader refuses still has its refs checked.
fn find_refs(text: &str, prefix: &str) -> Vec<Range<usize>> {
    let reference = |(at, _): (usize, _)| {
        let call = text[at..]
            .split(|c: char| c.is_whitespace() || c == '"' || c == '\'')
            .next()?;
        let is_comment = text[..at].rsplit('\n').next()?.contains('#');
        Some(at + call.find('@')? + 1..at + call.len()).filter(|_| !is_comment)
    };
    text.to_ascii_lowercase()
        .match_indices(prefix)
        .filter_map(reference)
        .collect()
}

/// The `working-directory` of the job whose `uses` has the byte `at`.
fn called_folder(workflow: &Node, at: usize) -> Option<String> {
    let mut jobs = workflow.get("jobs")?.pairs().iter().map(|(_, job)| job);
    let job = jobs.find(|job| {
        job.get("uses")
            .is_some_and(|uses| uses.span.bytes().contains(&at))
    })?;
    match job
        .get("with")
        .and_then(|with| with.get("working-directory"))
    {
        None => Some(String::new()),
        Some(folder) => join_path("", folder.text().filter(|text| !text.contains("${{"))?),
    }
}
