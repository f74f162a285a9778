//! Notices an apply job that got the plan identity's secret, where its GitHub environment should have replaced it.

use std::collections::BTreeMap;

use yiac_plan::Problem;

use crate::hash_of;

/// Each secret that differs between the two identities, by its name in the workflow, with a tag of its value.
pub type SecretTags = BTreeMap<String, String>;

/// Six hex digits tell two secrets apart, and are far too few to find one from.
pub fn secret_tag(run: u64, secret: &str) -> String {
    hash_of(format!("{run} {secret}").as_bytes())[..6].to_owned()
}

/// The likely cause of a stack that planned in its plan job, and failed to in its apply job.
pub fn unreplaced_secrets(
    planning: &SecretTags,
    applying: &SecretTags,
    environment: &str,
) -> Vec<Problem> {
    let problem = |name: &String| {
        Problem::new(
            format!(
                "This job got the same `{name}` as the plan jobs. If signing in failed, that is why: the GitHub environment `{environment}` did not replace it with the apply identity's."
            ),
            format!(
                "Store the apply identity's secret as `{name}` in that environment. If it is there already, GitHub does not hand it to a called workflow: sign in by OIDC, or apply this stack with `yiac apply` outside the pipeline."
            ),
        )
    };
    applying
        .iter()
        .filter(|(name, tag)| planning.get(*name) == Some(tag))
        .map(|(name, _)| problem(name))
        .collect()
}
