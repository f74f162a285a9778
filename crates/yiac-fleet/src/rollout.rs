//! Moves the volunteers and sandboxes to a release candidate, and says whether it is ready.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;
use yiac_error::Error;
use yiac_github::Client;
use yiac_repo::{Consumer, Minimums};

use crate::github_access::{Checkout, refused};
use crate::inventory::Member;
use crate::version::Version;
use crate::{Fleet, Participant, Usage, inventory};

/// The tag on trial, and what it is held to.
pub struct Candidate<'a> {
    pub tag: &'a str,
    pub days: u32,
    /// Failed runs that are not its fault.
    pub excused: &'a [u64],
    pub opens_pulls: bool,
}

#[derive(Serialize)]
pub struct Trial {
    pub candidate: String,
    pub ready: bool,
    /// What the trial as a whole lacks.
    pub obstacles: Vec<String>,
    pub consumers: Vec<Participant>,
}

/// The platform's repository, and a time before anything ran on the candidate.
pub(super) struct Origin {
    pub repository: String,
    pub created: Timestamp,
}

impl Fleet<'_> {
    pub async fn trial(&self, candidate: &Candidate<'_>) -> Result<Trial, Error> {
        let tag = candidate.tag;
        if Version::required(tag)?.is_final {
            return Err(Error::usage(
                format!("{tag} is not a candidate"),
                format!("Name one, such as {tag}-rc.1."),
            ));
        }
        let mut members = inventory::load(self.inventory)?;
        members.retain(|member| member.role.is_some());
        if members.is_empty() {
            return Err(Error::usage(
                "no consumer takes candidates",
                "Give one `role: volunteer` or `role: sandbox` in the inventory.",
            ));
        }
        let (repository, _, release) = self.published(tag).await?;
        let origin = Origin {
            repository,
            created: release.created_at,
        };
        let follow = async |member: &Member| {
            let mut it = Participant {
                name: member.name().to_owned(),
                role: member.role,
                ..Participant::default()
            };
            if let Err(error) = self.follow(member, candidate, &origin, &mut it).await {
                it.errors = error.problems();
            }
            it
        };
        let consumers = self.each(&members, follow).await;
        let is_untried = consumers.iter().all(|it| it.applies == 0);
        let obstacles =
            Vec::from_iter(is_untried.then(|| "no consumer has applied a change on it".to_owned()));
        let ready = !is_untried
            && consumers
                .iter()
                .all(|it| it.obstacles.is_empty() && it.errors.is_empty());
        Ok(Trial {
            candidate: tag.to_owned(),
            ready,
            obstacles,
            consumers,
        })
    }

    async fn follow(
        &self,
        member: &Member,
        candidate: &Candidate<'_>,
        origin: &Origin,
        it: &mut Participant,
    ) -> Result<(), Error> {
        let level = if candidate.opens_pulls {
            "write"
        } else {
            "read"
        };
        let mut permissions = json!({ "actions": "read", "deployments": "read", "issues": "read", "contents": level, "pull_requests": level });
        if candidate.opens_pulls {
            permissions["workflows"] = level.into();
        }
        let checkout = self.fetch(member, permissions).await?;
        let github = checkout.github(member.name())?;
        let consumer = Consumer::open(
            &checkout.root,
            self.platform.clone(),
            &checkout.host,
            Minimums::RequiredInCi,
        )?;
        let (usage, base) = (
            Usage::of(&consumer),
            checkout.git().run(&["symbolic-ref", "--short", "HEAD"])?,
        );
        it.r#ref.clone_from(&usage.r#ref);
        it.gather(&github, candidate, origin, &base)
            .await
            .map_err(refused)?;
        let (tag, pinned) = (candidate.tag, usage.r#ref.as_deref().unwrap_or_default());
        if pinned == tag {
            it.judge(candidate);
            return Ok(());
        }
        let branch = format!("yiac/pin-{tag}");
        let mut pull = github.proposal(&branch).await.map_err(refused)?;
        let obstacle = match &pull {
            Some(pull) if pull.state == "open" => "its pull request is not merged".into(),
            Some(_) => format!("its pull request is closed, and it is on `{pinned}`"),
            None if Version::of(pinned) > Version::of(tag) => {
                format!("it is already on the later `{pinned}`")
            }
            None if usage.production => "it has production stacks, which refuse a candidate".into(),
            None if !candidate.opens_pulls => "it has no pull request yet".into(),
            None => {
                pull = Some(propose(&checkout, &consumer, &github, tag, [&branch, &base]).await?);
                "its pull request has just been opened".into()
            }
        };
        it.pull_request = pull.map(|pull| pull.html_url);
        it.obstacles.push(obstacle);
        Ok(())
    }
}

async fn propose(
    checkout: &Checkout,
    consumer: &Consumer,
    github: &Client,
    tag: &str,
    [branch, base]: [&str; 2],
) -> Result<yiac_github::Proposal, Error> {
    let (git, title) = (checkout.git(), format!("Try Y-IaC {tag}"));
    // A run that stopped after its push left the branch, which someone may have added to since.
    if !git.origin_has(branch)? {
        let is_link = |line: &str| line.starts_with("120000");
        if git
            .run(&["ls-files", "--stage", "--", "config.y*ml", ".github"])?
            .lines()
            .any(is_link)
        {
            return Err(Error::failed(
                "config.yaml, or something in .github, is a link",
                "Run `yiac pin` there yourself.",
            ));
        }
        yiac_setup::pin::pin(consumer, tag)?;
        git.push_edits(&title, branch).map_err(|error| {
            Error::failed(
                error.summary(),
                "The token must write `contents` and `workflows` there.",
            )
        })?;
    }
    let body = format!(
        "This repository tries the platform's release candidates, and this pins it to `{tag}`.\n\n\
         Its plan covers every stack. Merge it if that plan is as you expect; otherwise tell the platform team. \
         To go back, run `yiac pin` with the earlier ref."
    );
    github
        .propose(branch, base, &title, &body)
        .await
        .map_err(refused)
}
