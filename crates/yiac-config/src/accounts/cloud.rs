//! The clouds that have accounts, and the names of their settings.

/// A kind of account.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cloud {
    Aws,
    Azure,
    Gcp,
    Github,
}

impl Cloud {
    pub const ALL: [Self; 4] = [Self::Aws, Self::Azure, Self::Gcp, Self::Github];

    /// The cloud of a provider's or a backend's type.
    pub fn of(kind: &str) -> Option<Self> {
        match kind {
            "aws" | "s3" => Some(Self::Aws),
            "azurerm" | "azuread" | "azapi" => Some(Self::Azure),
            "google" | "google-beta" | "gcs" => Some(Self::Gcp),
            "github" => Some(Self::Github),
            _ => None,
        }
    }

    /// The setting that declares its accounts, and the one that chooses among them.
    pub fn keys(self) -> (&'static str, &'static str) {
        match self {
            Self::Aws => ("aws_accounts", "default_aws_account"),
            Self::Azure => ("subscriptions", "default_subscription"),
            Self::Gcp => ("gcp_projects", "default_gcp_project"),
            Self::Github => ("github_orgs", "default_github_org"),
        }
    }
}
