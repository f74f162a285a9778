//! Git, the engine and the scanners. A pinned tool that is missing is installed, as a plan would do.

use std::collections::BTreeSet;

use yiac_config::Engine;
use yiac_exec::Session;
use yiac_repo::Consumer;

use super::{Check, stacks};

pub(super) async fn check(session: &Session<'_>) -> Vec<Check> {
    let graph = &session.consumer.graph;
    let mut checks = vec![git(session)];
    for wanted in graph.engines() {
        checks.push(engine(session, wanted).await);
    }
    if graph.stacks.iter().any(|it| it.source.tool().is_some()) {
        checks.push(match session.toolchain().terragrunt().await {
            Ok(path) => Check::ok("terragrunt", &format!("it is at {}", path.display())),
            Err(why) => Check::failure("terragrunt", &why, ""),
        });
    }
    let enabled: BTreeSet<_> = stacks(session.consumer)
        .flat_map(|(.., it)| it.settings.gating.scanners())
        .collect();
    for name in enabled {
        checks.push(match session.toolchain().tool(name).await {
            Ok(path) => Check::ok(name, &format!("it is at {}", path.display())),
            Err(why) => Check::failure(name, &why, &format!("Or turn `{name}_enabled` off.")),
        });
    }
    if session.consumer.runs_own_policies() {
        checks.push(match session.toolchain().tool(yiac_gates::OPA).await {
            Ok(path) => Check::ok(yiac_gates::OPA, &format!("it is at {}", path.display())),
            Err(why) => Check::failure(yiac_gates::OPA, &why, "The Rego in policies/ needs it."),
        });
    }
    checks.push(checksums(session.consumer));
    checks
}

async fn engine(session: &Session<'_>, wanted: &Engine) -> Check {
    let version = wanted.version.as_deref().unwrap_or_default();
    match session.toolchain().engine_for(wanted).await {
        Ok(engine) => {
            let (name, path) = (wanted.name.as_str(), engine.binary.display());
            Check::ok("engine", &format!("{name} {version} is at {path}"))
        }
        Err(error) => Check::from_error(
            Check::failure,
            "engine",
            &session.explainer().explain_alone(&error).into(),
            "Put it on PATH.",
        ),
    }
}

fn checksums(consumer: &Consumer) -> Check {
    let unrecorded = consumer
        .tools()
        .into_iter()
        .filter(|tool| !tool.is_recorded(&consumer.checksums));
    let unrecorded = Vec::from_iter(unrecorded.map(|tool| tool.to_string())).join(", ");
    if unrecorded.is_empty() {
        return Check::ok("checksums", "each tool's is recorded");
    }
    let message =
        format!("none is recorded for {unrecorded}, so a replaced release would go unnoticed");
    Check::warning(
        "checksums",
        &message,
        "Run `yiac pin`, and commit tools.sha256.",
    )
}

fn git(session: &Session) -> Check {
    let git = session.consumer.git(session.host);
    match git.run(&["--version"]) {
        Err(error) => Check::from_error(Check::failure, "git", &error, "Install git."),
        Ok(_) if git.run(&["rev-parse", "--git-dir"]).is_err() => Check::failure(
            "git",
            "this folder is not in a git repository",
            "Run `git init`.",
        ),
        Ok(_) if git.run(&["ls-files", "--error-unmatch", ".env"]).is_ok() => Check::failure(
            "git",
            ".env is tracked",
            "Run `git rm --cached .env`, and replace the secrets in it.",
        ),
        Ok(version) => Check::ok("git", &version),
    }
}
