//! Where each existing stack's state is, and how many resources it holds, so that a wrong one is noticed before a plan.

use yiac_exec::{Session, Target};
use yiac_plan::Safe;

use super::{Check, stacks};

pub(super) async fn check(session: &Session<'_>) -> Vec<Check> {
    let existing = stacks(session.consumer).filter(|(_, it, _)| it.source.existing().is_some());
    let targets = existing.map(|(at, ..)| Target::new(session.consumer, at));
    session
        .each(targets, async |it| count(session, it).await)
        .await
}

async fn count(session: &Session<'_>, target: Target<'_>) -> Check {
    let name = format!("stack {}", target.id());
    if session.consumer.check(&[target.at]).is_err() {
        return Check::unchecked(&name, "it has errors", "Run `yiac validate`.");
    }
    let opened = session.open(&target).await;
    session.progress.finish(target.id(), &Safe::default());
    let stack = match opened {
        Ok(stack) => stack,
        Err(error) => {
            let fix = "Sign in to its cloud, and check its backend.";
            return Check::from_error(Check::failure, &name, &error, fix);
        }
    };
    let location = stack.state_location();
    match stack.resource_count() {
        0 => Check::warning(
            &name,
            &format!("its state at {location} holds no resources"),
            "If it was ever applied, correct its `workspace`, `backend_config` or `env`.",
        ),
        1 => Check::ok(&name, &format!("its state at {location} holds 1 resource")),
        count => Check::ok(
            &name,
            &format!("its state at {location} holds {count} resources"),
        ),
    }
}
