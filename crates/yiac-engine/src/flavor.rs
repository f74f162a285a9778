//! Which of the two engines runs.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flavor {
    OpenTofu,
    Terraform,
}

impl Flavor {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::OpenTofu => Self::Terraform,
            Self::Terraform => Self::OpenTofu,
        }
    }

    pub(crate) fn registry(self) -> &'static str {
        match self {
            Self::OpenTofu => "registry.opentofu.org",
            Self::Terraform => "registry.terraform.io",
        }
    }
}
