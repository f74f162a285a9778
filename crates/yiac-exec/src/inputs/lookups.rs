//! Whether a stack takes anything from the cloud that another stack's apply could change unseen.

use crate::Prepared;

/// The data sources that only compute, or that tell of the caller and the cloud itself.
const STEADY: [&str; 14] = [
    "archive_file",
    "aws_availability_zones",
    "aws_caller_identity",
    "aws_default_tags",
    "aws_iam_policy_document",
    "aws_partition",
    "aws_region",
    "aws_service_principal",
    "azuread_client_config",
    "azurerm_client_config",
    "cloudinit_config",
    "google_client_config",
    "google_compute_zones",
    "google_iam_policy",
];

/// Goes by the state in the saved plan. The stored one lacks any data source that was added since the last apply.
pub async fn has_lookups(stack: &Prepared<'_>) -> bool {
    let states = async { stack.workspace().open_plan()?.states().await };
    // An encrypted plan does not tell.
    let Some((_, planned)) = states.await else {
        return true;
    };
    // A rendered root's remote states are its references, each of which is followed as a `Read`.
    let is_followed =
        |kind: &str| kind == "terraform_remote_state" && stack.code().root().is_some();
    let mut kinds = planned.data_source_types();
    kinds.any(|kind| !STEADY.contains(&kind) && !is_followed(kind))
}
