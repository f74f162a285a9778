//! The YAML, its placeholders and the workflow.

use yiac_error::Error;
use yiac_exec::Session;
use yiac_plan::plural;
use yiac_repo::platform_ref::check_pin;
use yiac_repo::{Consumer, Minimums, WORKFLOWS};

use super::{Check, stacks};
use crate::scaffold::{TEMPLATE_PLATFORM, placeholders};

pub(super) async fn check(session: &Session<'_>) -> Vec<Check> {
    let consumer = session.consumer;
    let mut checks = vec![yaml(session).await];
    let unread = consumer.graph.stacks.len() - stacks(consumer).count();
    if unread > 0 {
        let why = format!(
            "the tools, identities, state and GitHub environment of {}",
            plural(unread, "stack")
        );
        checks.push(Check::unchecked(
            "settings",
            &why,
            "Correct the YAML first.",
        ));
    }
    let left = placeholders::find(&*consumer.tree);
    checks.push(match left.is_empty() {
        true => Check::ok("placeholders", "none is left"),
        false => Check::failure(
            "placeholders",
            "some are left",
            &format!("Fill in {}.", left.join("; ")),
        ),
    });
    checks.push(workflow(session));
    checks.extend(
        stacks(consumer)
            .any(|(.., resolved)| resolved.production)
            .then(|| schedule(consumer)),
    );
    checks
}

async fn yaml(session: &Session<'_>) -> Check {
    let consumer = session.consumer;
    let all: Vec<_> = (0..consumer.graph.stacks.len()).collect();
    let checked = async {
        consumer.check(&all)?;
        Ok::<_, Error>(session.toolchain().schemas(consumer, &all).await?)
    };
    match checked.await {
        Ok(_) => Check::ok(
            "yaml",
            &format!("{}, no errors", plural(all.len(), "stack")),
        ),
        Err(Error::Input(errors)) => {
            let message = format!(
                "{}, first at {}: {}",
                plural(errors.len(), "error"),
                errors[0].span,
                errors[0].message
            );
            Check::failure("yaml", &message, "Run `yiac validate`.")
        }
        Err(error) => Check::from_error(Check::unchecked, "yaml", &error, "Run `yiac validate`."),
    }
}

fn workflow(session: &Session) -> Check {
    const NAME: &str = "workflow";
    let consumer @ Consumer { graph, .. } = session.consumer;
    let named = graph
        .workflow
        .iac_github_org
        .as_ref()
        .zip(graph.workflow.iac_shared_repo.as_ref());
    let platform = named.map_or("the platform".into(), |(owner, name)| {
        format!("{owner}/{name}")
    });
    let Some(caller) = consumer.callers().into_iter().next() else {
        let fix = "Copy the platform's workflows/iac.yml there, and name your platform and ref in its `uses`. For a consumer in a subfolder, also pass `working-directory`.";
        return Check::failure(
            NAME,
            &format!("no file in {WORKFLOWS} calls {platform}"),
            fix,
        );
    };
    if let Some(error) = check_pin(consumer, Minimums::Required).first() {
        return Check::failure(NAME, &error.message, &error.help);
    }
    let (path, reference) = (&caller.path, caller.first_ref());
    let message = format!("{path} calls {platform} at {reference}");
    let repository = session
        .consumer
        .git(session.host)
        .repository()
        .unwrap_or_default();
    if platform == TEMPLATE_PLATFORM && repository.split('/').next() != platform.split('/').next() {
        let fix = "Name your copy of the platform there and in config.yaml.";
        Check::warning(
            NAME,
            &format!("{message}, the example that `yiac init` writes"),
            fix,
        )
    } else if yiac_config::is_release(reference) {
        Check::ok(NAME, &message)
    } else {
        Check::warning(
            NAME,
            &format!("{message}, which is not a release"),
            "`yiac pin` a release tag or a commit.",
        )
    }
}

fn schedule(consumer: &Consumer) -> Check {
    let fix = "Copy workflows/drift.yml from the platform into .github/workflows.";
    let scheduled = consumer.callers().into_iter().find(|it| it.is_scheduled);
    match scheduled.map(|caller| caller.path) {
        Some(path) => Check::ok(
            "drift schedule",
            &format!("{path} calls the platform on a schedule"),
        ),
        None => Check::warning(
            "drift schedule",
            "no workflow scans for drift on a schedule",
            fix,
        ),
    }
}
