//! Binds an apply identity to the platform's workflows, by the `job_workflow_ref` claim of GitHub's tokens.
//!
//! The claim is `OWNER/NAME/.github/workflows/FILE@REF`. A binding admits every file at every release tag, so that
//! no upgrade locks the pipeline out.

use yiac_repo::WORKFLOWS;

const RELEASE_TAGS: &str = "refs/tags/v";
/// The claim's ref, in Google's condition language. A branch may have `@` in its name, and a workflow's file has none.
const REF_IN_CEL: &str = "assertion.job_workflow_ref.split('@')[1]";

pub struct Binding {
    /// How the claim of each of the platform's workflows starts.
    pub folder: String,
    /// The ref that the consumer calls, as the claim spells it.
    reference: String,
}

impl Binding {
    /// `platform` is `OWNER/NAME`, and `reference` is what follows `@` in a workflow's `uses`.
    pub fn new(platform: &str, reference: &str) -> Self {
        let is_version = reference
            .trim_start_matches('v')
            .starts_with(|c: char| c.is_ascii_digit());
        let reference = match reference {
            commit if yiac_config::is_commit(commit) => commit.to_owned(),
            tag if is_version => format!("refs/tags/{tag}"),
            branch => format!("refs/heads/{branch}"),
        };
        Self {
            folder: format!("{platform}/{WORKFLOWS}/"),
            reference,
        }
    }

    /// The claim of a job in one of the platform's workflows.
    pub fn claim(&self, file: &str) -> String {
        format!("{}{file}@{}", self.folder, self.reference)
    }

    fn is_on_release_tag(&self) -> bool {
        self.reference.starts_with(RELEASE_TAGS)
    }

    /// Wildcard patterns for the claim, as AWS matches them.
    pub fn patterns(&self) -> Vec<String> {
        let mut patterns = vec![format!("{}*@{RELEASE_TAGS}*", self.folder)];
        patterns.extend((!self.is_on_release_tag()).then(|| self.claim("*")));
        patterns
    }

    /// The same as a condition of a Google workload identity pool.
    pub fn condition(&self) -> String {
        let [in_platform, at_own_ref] = self.clauses();
        match self.is_on_release_tag() {
            true => format!("{in_platform} && {at_own_ref}"),
            false => format!("{in_platform} && ({} || {at_own_ref})", at_release_tag()),
        }
    }

    /// The parts of such a condition that admit the platform's workflows, and the ref that the consumer calls.
    pub fn clauses(&self) -> [String; 2] {
        let at_own_ref = match self.is_on_release_tag() {
            true => at_release_tag(),
            false => format!("{REF_IN_CEL} == '{}'", self.reference),
        };
        [
            format!("assertion.job_workflow_ref.startsWith('{}')", self.folder),
            at_own_ref,
        ]
    }
}

fn at_release_tag() -> String {
    format!("{REF_IN_CEL}.startsWith('{RELEASE_TAGS}')")
}
