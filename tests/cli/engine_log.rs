//! The debug log of the engine and its providers.

use std::os::unix::fs::PermissionsExt;

use crate::app;

#[test]
fn the_log_goes_to_a_private_file_on_request_and_never_in_ci() {
    let mut repo = app("resource.random_pet: {a: {}}");
    repo.set("TF_LOG", "trace");
    let outcome = repo.yiac("plan").exits(0);
    outcome
        .says("use `--engine-log FILE`")
        .never_says("[DEBUG]");

    let file = repo.beside("engine.log");
    std::fs::write(&file, "an older log").unwrap();
    let command = format!("plan --engine-log {}", file.display());
    let outcome = repo.yiac(&command).exits(0).says("1 to create");
    outcome.never_says("[DEBUG]").never_says("warning");
    let log = repo.read(&file);
    assert!(log.contains("[DEBUG] provider.terraform-provider-random") && !log.contains("older"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    repo.yiac("plan --engine-log environments").exits(2);
    repo.set("GITHUB_ACTIONS", "true");
    repo.yiac(&command).exits(2).says("refused in CI");
}
