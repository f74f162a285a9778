//! The versions of a provider that some code accepts. The engines' `~>` and `!=` are not in `semver`'s own grammar.

/// A final release's three numbers.
type Release = [u64; 3];

/// Such as `>= 5.1, < 7`.
pub struct VersionConstraint<'a>(Vec<Bound<'a>>);

/// One part of a constraint, such as `>= 6.5`.
struct Bound<'a> {
    operator: &'a str,
    /// With a zero for each number that is left out.
    version: Release,
    /// Whether all three numbers are written.
    has_patch: bool,
}

fn release(text: &str) -> Option<Release> {
    let numbers = text.split('.').map(|number| number.parse().ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl<'a> VersionConstraint<'a> {
    /// `None` if it names a pre-release, or is no constraint.
    pub fn parse(text: &'a str) -> Option<Self> {
        let bounds = text.split(',').map(Bound::parse);
        bounds.collect::<Option<_>>().map(Self)
    }

    /// `None` unless `version` is a final release.
    pub fn admits(&self, version: &str) -> Option<bool> {
        release(version).map(|it| self.admits_release(it))
    }

    /// The lowest version that it both names and admits.
    pub fn lowest(&self) -> Option<String> {
        let named = self.0.iter().map(|bound| bound.version);
        let [major, minor, patch] = named.filter(|it| self.admits_release(*it)).min()?;
        Some(format!("{major}.{minor}.{patch}"))
    }

    fn admits_release(&self, version: Release) -> bool {
        self.0.iter().all(|bound| bound.admits(version))
    }
}

impl<'a> Bound<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (operator, version) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        let left_out = 2_usize.checked_sub(version.matches('.').count())?;
        let operator = operator.trim();
        let is_known = ["", "=", "!=", ">", ">=", "<", "<=", "~>"].contains(&operator);
        is_known.then_some(Self {
            operator,
            version: release(&(version.trim().to_owned() + &".0".repeat(left_out)))?,
            has_patch: left_out == 0,
        })
    }

    fn admits(&self, version: Release) -> bool {
        let own = self.version;
        match self.operator {
            "!=" => version != own,
            ">" => version > own,
            ">=" => version >= own,
            "<" => version < own,
            "<=" => version <= own,
            // Only the last number that is written may grow.
            "~>" => {
                let fixed = if self.has_patch { 2 } else { 1 };
                version >= own && version[..fixed] == own[..fixed]
            }
            _ => version == own,
        }
    }
}
