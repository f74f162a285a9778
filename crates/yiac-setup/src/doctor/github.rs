//! The GitHub environments that applies run in.

use std::collections::BTreeMap;

use yiac_config::Approval;
use yiac_error::Error;
use yiac_github::{Client, Protection, Repository};
use yiac_host::{Host, user};
use yiac_pipeline::{check_environment, check_review_rule};
use yiac_repo::Consumer;

use super::{Check, stacks};

pub(super) async fn check(consumer: &Consumer, host: &Host) -> Vec<Check> {
    // The strictest that any of an environment's stacks asks for.
    let mut wanted: BTreeMap<&str, (Approval, bool)> = BTreeMap::new();
    for (.., resolved) in stacks(consumer) {
        let (approval, guards_production) = wanted
            .entry(&resolved.github_environment)
            .or_insert((Approval::None, false));
        if resolved.settings.approval == Approval::Reviewers {
            *approval = Approval::Reviewers;
            *guards_production |= resolved.production;
        }
    }
    let repository = host
        .var("GITHUB_REPOSITORY")
        .map(str::to_owned)
        .or_else(|| consumer.git(host).on_github());
    let reached = match repository {
        Some(name) => user::repository(host, &name).await,
        None => Err(Error::usage(
            "`origin` is not on github.com",
            "Add that remote, or set GITHUB_REPOSITORY.",
        )),
    };
    let mut checks = Vec::new();
    for (environment, (approval, guards_production)) in wanted {
        let name = format!("environment {environment}");
        let found = async {
            let (client, repository) = reached.as_ref().map_err(Error::clone)?;
            let found = client.protection(environment).await;
            let found = found
                .map_err(|error| Error::failed(error, "Use a token that can read Actions."))?;
            Ok((found, &repository.default_branch))
        };
        let (found, branch) = match found.await {
            Ok(found) => found,
            Err(error) => {
                checks.push(Check::from_error(Check::unchecked, &name, &error, ""));
                continue;
            }
        };
        checks.push(
            match check_environment(environment, found.as_ref(), approval, branch) {
                Ok(()) if approval == Approval::Reviewers => Check::ok(
                    &name,
                    &format!("it requires reviewers, and admits only `{branch}`"),
                ),
                Ok(()) => Check::ok(&name, &format!("it admits only `{branch}`")),
                Err(error) => refusal(&name, &error),
            },
        );
        checks.extend(
            found
                .filter(|it| guards_production && it.reviewers > 0)
                .iter()
                .flat_map(|it| loopholes(environment, it)),
        );
    }
    if stacks(consumer).any(|(.., resolved)| resolved.settings.approval == Approval::PullRequest) {
        checks.push(review_rule(&reached).await);
    }
    checks
}

/// What the pipeline would refuse an apply with.
fn refusal(name: &str, error: &Error) -> Check {
    let problem = error.problems().remove(0);
    Check::failure(
        name,
        &problem.message,
        &problem.help.replace(", then re-run all jobs", ""),
    )
}

async fn review_rule(reached: &Result<(Client, Repository), Error>) -> Check {
    const NAME: &str = "required review";
    let found = async {
        let (client, repository) = reached.as_ref().map_err(Error::clone)?;
        let is_required = client.requires_review(&repository.default_branch).await;
        let is_required = is_required
            .map_err(|error| Error::failed(error, "Use a token that can read the repository."))?;
        Ok((&repository.default_branch, is_required))
    };
    match found.await {
        Ok((branch, is_required)) => match check_review_rule(branch, is_required) {
            Ok(()) => Check::ok(NAME, &format!("a ruleset requires a review on `{branch}`")),
            Err(error) => refusal(NAME, &error),
        },
        Err(error) => Check::from_error(Check::unchecked, NAME, &error, ""),
    }
}

/// The ways round production's reviewers.
fn loopholes(environment: &str, found: &Protection) -> [Check; 2] {
    let both = [
        (
            "self-review",
            found.allows_self_review,
            "tick \"Prevent self-review\"",
        ),
        (
            "admin bypass",
            found.allows_admin_bypass,
            "untick \"Allow administrators to bypass\"",
        ),
    ];
    both.map(|(what, is_allowed, fix)| {
        let (name, fix) = (
            format!("{what} {environment}"),
            format!("In the environment's settings, {fix}."),
        );
        match is_allowed {
            Some(false) => Check::ok(&name, "it is off"),
            Some(true) => Check::failure(&name, "production allows it", &fix),
            None => Check::unchecked(&name, "GitHub did not say", &fix),
        }
    })
}
