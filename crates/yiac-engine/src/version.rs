//! What differs between the engines' releases.

use crate::Flavor;

/// A release's major and minor numbers. A pre-release has the features of its release.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(u64, u64);

impl Version {
    /// From an exact version, such as `1.5.7`. Any other text counts as the oldest release.
    pub fn of(exact: &str) -> Self {
        semver::Version::parse(exact).map_or(Self(0, 0), |it| Self(it.major, it.minor))
    }

    /// `init`, with the most exact form of errors that this release has.
    pub(crate) fn init_args<'a>(self, flavor: Flavor, flags: &[&'a str]) -> Vec<&'a str> {
        let has_json = match flavor {
            Flavor::OpenTofu => self >= Version(1, 7),
            Flavor::Terraform => self >= Version(1, 9),
        };
        [
            &[
                "init",
                if has_json { "-json" } else { "-no-color" },
                "-input=false",
            ],
            flags,
        ]
        .concat()
    }

    /// How many of `args` name the command, if that command takes `-var-file`. `apply` is taken to have a saved plan.
    ///
    /// Newer releases need variables outside `plan`: for backends, module sources and ephemeral values.
    pub(crate) fn place_for_variables(self, flavor: Flavor, args: &[&str]) -> Option<usize> {
        let (words, since) = match (flavor, args) {
            (
                _,
                [
                    "plan" | "destroy" | "import" | "refresh" | "console" | "init",
                    ..,
                ],
            ) => (1, Version(0, 0)),
            (Flavor::OpenTofu, ["apply", ..]) => (1, Version(1, 11)),
            (Flavor::OpenTofu, ["state" | "workspace", _, ..]) => (2, Version(1, 8)),
            (
                Flavor::OpenTofu,
                [
                    "show" | "output" | "get" | "graph" | "taint" | "untaint" | "force-unlock",
                    ..,
                ],
            ) => (1, Version(1, 8)),
            (Flavor::Terraform, ["apply", ..]) => (1, Version(1, 10)),
            (Flavor::Terraform, ["show" | "get" | "graph", ..]) => (1, Version(1, 15)),
            (Flavor::Terraform, ["state", "pull" | "push", ..]) => (2, Version(1, 15)),
            _ => return None,
        };
        (self >= since).then_some(words)
    }
}
