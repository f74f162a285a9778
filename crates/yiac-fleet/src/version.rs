//! Release tags, and their order.

use yiac_error::Error;
use yiac_repo::Git;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version {
    numbers: [u64; 3],
    pub is_final: bool,
    candidate: u32,
}

impl Version {
    /// From `vX.Y.Z` or `vX.Y.Z-rc.N`.
    pub fn of(tag: &str) -> Option<Self> {
        let version = semver::Version::parse(tag.strip_prefix('v')?).ok()?;
        let is_final = version.pre.is_empty();
        let candidate = match is_final {
            true => 0,
            false => version.pre.strip_prefix("rc.")?.parse().ok()?,
        };
        version.build.is_empty().then_some(Self {
            numbers: [version.major, version.minor, version.patch],
            is_final,
            candidate,
        })
    }

    pub fn required(tag: &str) -> Result<Self, Error> {
        Self::of(tag).ok_or_else(|| {
            Error::usage(
                format!("`{tag}` is not a release's tag"),
                "Write v1.2.3 or v1.2.3-rc.1.",
            )
        })
    }

    /// The newest final release in a commit's history, less any that comes no earlier than a tag on that commit.
    pub fn before(git: &Git, commit: &str) -> Result<Option<String>, Error> {
        let own = git
            .run(&["tag", "--points-at", commit])?
            .lines()
            .filter_map(Self::of)
            .min();
        let tags = git.run(&["tag", "--merged", commit])?;
        let known = tags.lines().filter_map(|tag| Some((Self::of(tag)?, tag)));
        let earlier = known.filter(|(it, _)| it.is_final && own.is_none_or(|own| *it < own));
        Ok(earlier.max().map(|(_, tag)| tag.to_owned()))
    }
}
