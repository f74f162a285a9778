//! AWS's partitions, which share no accounts, roles or token audiences.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Partition {
    Commercial,
    China,
    GovCloud,
}

impl Partition {
    pub fn of(region: &str) -> Self {
        match region {
            _ if region.starts_with("cn-") => Self::China,
            _ if region.starts_with("us-gov-") => Self::GovCloud,
            _ => Self::Commercial,
        }
    }

    /// The partition's name in an ARN.
    pub fn name(self) -> &'static str {
        match self {
            Self::Commercial => "aws",
            Self::China => "aws-cn",
            Self::GovCloud => "aws-us-gov",
        }
    }

    /// The audience of the OIDC tokens that sign in to it.
    pub fn audience(self) -> &'static str {
        match self {
            Self::China => "sts.amazonaws.com.cn",
            Self::Commercial | Self::GovCloud => "sts.amazonaws.com",
        }
    }
}
