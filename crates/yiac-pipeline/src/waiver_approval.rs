//! A change that loosens a gate needs the approval of one of the platform's waiver approvers.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use yiac_error::Error;
use yiac_github::PullApproval;
use yiac_plan::{Problem, Report, Safe};
use yiac_types::CommitId;

/// Each way in which one commit asks less than another, with the stacks and environments that it concerns. The empty
/// name stands for the whole repository.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Loosenings(BTreeMap<String, BTreeSet<String>>);

impl Loosenings {
    pub fn add(&mut self, subject: &str, sentences: impl IntoIterator<Item = String>) {
        for sentence in sentences {
            self.0.entry(sentence).or_default().insert(subject.into());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn remove(&mut self, others: &Self) {
        self.0.retain(|sentence, subjects| {
            if let Some(known) = others.0.get(sentence) {
                subjects.retain(|subject| !known.contains(subject));
            }
            !subjects.is_empty()
        });
    }

    pub fn extend(&mut self, others: Self) {
        for (sentence, subjects) in others.0 {
            self.0.entry(sentence).or_default().extend(subjects);
        }
    }

    /// An environment sorts before its stacks, so the first subject is the widest.
    fn lines(&self) -> Vec<String> {
        let line = |(sentence, subjects): (&String, &BTreeSet<String>)| {
            let first = subjects.first().map_or("", String::as_str);
            let others = subjects
                .iter()
                .filter(|it| !yiac_config::in_scope(it, first));
            match (first, others.count()) {
                ("", _) => sentence.clone(),
                (_, 0) => format!("{sentence}, in `{first}`"),
                (_, more) => format!("{sentence}, in `{first}` and {more} more"),
            }
        };
        self.0.iter().map(line).collect()
    }
}

/// What a change loosens, and who may approve that.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WaiverApproval {
    pub loosenings: Loosenings,
    pub approvers: Vec<String>,
}

impl WaiverApproval {
    /// `approvals` are of the pull request's last commit, and none is its author's.
    fn approver<'a>(&self, approvals: &'a [PullApproval]) -> Option<&'a str> {
        let mut logins = approvals.iter().map(|approval| approval.login.as_str());
        logins.find(|login| (self.approvers.iter()).any(|it| it.eq_ignore_ascii_case(login)))
    }

    fn problem(&self, message: &str, help: &str) -> Problem {
        Problem {
            detail: Safe::from_input(self.loosenings.lines().join("\n")),
            ..Problem::new(message, help)
        }
    }

    /// Those who could approve a pull request of `author`, in words.
    fn candidates(&self, author: &str) -> String {
        let others = self
            .approvers
            .iter()
            .filter(|it| !it.eq_ignore_ascii_case(author));
        match &Vec::from_iter(others.map(|login| format!("`{login}`")))[..] {
            [] => "a second waiver approver, whom the platform team must name first".to_owned(),
            [only] => only.clone(),
            several => format!("one of {}", several.join(", ")),
        }
    }

    /// Fails a pull request's report until a waiver approver has approved its last commit.
    pub fn judge_pull(&self, author: &str, approvals: &[PullApproval], report: &mut Report) {
        let Some(login) = self.approver(approvals) else {
            let message = format!(
                "This change loosens a gate, so its last commit needs the approval of {}.",
                self.candidates(author)
            );
            let help = "Once it is approved, use \"Re-run failed jobs\", since an approval starts no run. A new commit needs a new approval, and the author's own does not count.";
            return report.errors.push(self.problem(&message, help));
        };
        let approved = self.loosenings.lines().into_iter();
        let note = |line| Safe::from_input(format!("Waiver approver `{login}` approved: {line}"));
        report.notes.extend(approved.map(note));
    }

    /// Refuses a commit of the default branch, unless it came from a pull request that a waiver approver approved.
    pub fn check_merged(
        &self,
        commit: &CommitId,
        pull: Option<(u64, &[PullApproval])>,
    ) -> Result<(), Error> {
        let lack = match pull {
            Some((_, approvals)) if self.approver(approvals).is_some() => return Ok(()),
            Some((number, _)) => {
                format!("no waiver approver approved the last commit of pull request {number}")
            }
            None => "it came from no pull request".to_owned(),
        };
        let message = format!("Nothing applies: commit {commit:.7} loosens a gate, and {lack}.");
        let help = format!(
            "Merge a change that undoes this. Then propose it again, for the approval of {}.",
            self.candidates("")
        );
        Err(Error::Blocked(self.problem(&message, &help).into()))
    }
}
