//! Reads the versions and git refs that pin engines, providers, modules and the platform.

use std::sync::LazyLock;

use regex::Regex;
use semver::Version;

/// Parses `1.2.3` or `1.2.3-beta.1`. A range, a missing number and build metadata such as `+a1` are all refused.
pub fn exact_version(text: &str) -> Option<Version> {
    // Semantic versions have no leading zeros, but the engines and dated tags such as `2027.01.4` do.
    static LEADING_ZEROS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(^|[.-])0+([0-9])").expect("the pattern is valid"));
    let version = Version::parse(&LEADING_ZEROS.replace_all(text, "$1$2")).ok()?;
    version.build.is_empty().then_some(version)
}

/// Whether a git ref is a release's tag, such as `v1.2.3`, or a whole commit. A release candidate is neither.
pub fn is_release(reference: &str) -> bool {
    let version = exact_version(reference.trim_start_matches('v'));
    version.is_some_and(|it| it.pre.is_empty()) || is_commit(reference)
}

/// Whether a git ref is a whole commit.
pub fn is_commit(reference: &str) -> bool {
    reference.len() == 40 && reference.bytes().all(|digit| digit.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_exact_versions_and_releases() {
        for (text, is_exact, is_final) in [
            ("1.2.3", true, true),
            ("0.0.0", true, true),
            ("2027.01.004", true, true),
            ("1.2.3-rc.1", true, false),
            ("1.2.3-rc.01", true, false),
            ("v1.2.3", false, true),
            ("1.2", false, false),
            ("1.2.3.4", false, false),
            ("1.2.3+a1", false, false),
            ("~> 1.2.3", false, false),
            ("main", false, false),
            ("", false, false),
        ] {
            assert_eq!(exact_version(text).is_some(), is_exact, "{text}");
            assert_eq!(is_release(text), is_final, "{text}");
        }
    }
}
