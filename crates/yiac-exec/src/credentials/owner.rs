//! Checks whose credentials a user has given.

use yiac_config::{Access, Account};
use yiac_error::Error;

/// Refuses a user's own credentials that say they are for somewhere else. The AWS provider asks AWS instead.
pub(super) fn check_owner<'a>(
    account: &Account,
    var: impl Fn(&str) -> Option<&'a str>,
) -> Result<(), Error> {
    let id = Some(&account.id);
    let declared = match &account.access {
        Access::Aws(_) => Vec::new(),
        Access::Azure(azure) => vec![
            ("ARM_TENANT_ID", azure.tenant_id.as_ref()),
            ("ARM_SUBSCRIPTION_ID", id.filter(|_| account.is_default)),
        ],
        Access::Gcp(_) => vec![("GOOGLE_PROJECT", id.filter(|_| account.is_default))],
        // The provider prefers these to its own `owner`.
        Access::Github(_) => vec![("GITHUB_OWNER", id), ("GITHUB_ORGANIZATION", id)],
    };
    for (name, declared) in declared {
        if let Some((found, declared)) = var(name)
            .zip(declared)
            .filter(|(a, b)| !a.is_empty() && !a.eq_ignore_ascii_case(b))
        {
            let message = format!(
                "These credentials belong to another account: {name} is {found}, but `{}` declares {declared}.",
                account.name
            );
            return Err(Error::failed(
                message,
                &format!("Switch credentials, or unset {name}."),
            ));
        }
    }
    Ok(())
}
